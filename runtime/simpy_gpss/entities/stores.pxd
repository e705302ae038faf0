cimport cython

from ..core.arithmetic cimport bounded, number
from ..core.grid cimport Grid
from .base cimport Entity
from .context cimport Context
from ..core.selection cimport is_enough, passing, truth

cdef class Store(Entity):
    cdef bint _is_typed

    cdef int _stored(self, value) except -1

cdef class Cell(Store):
    cdef object _value

    cdef int store(self, value) except -1

cdef class Savevalue(Cell):
    cdef int increase(self, amount) except -1

@cython.final
cdef class Switch(Cell):
    pass

@cython.final
cdef class Matrix(Store):
    cdef readonly tuple shape
    cdef Grid _grid

    cdef get(self, subscripts)
    cdef int store(self, subscripts, value) except -1

cdef class Group(Entity):
    cdef dict _members

cdef class Variable(Entity):
    cdef readonly object evaluate

@cython.final
cdef class Function(Variable):
    cdef object _description

cimport cython
from libc cimport math

from ..core.arithmetic cimport whole
from .generators cimport Generator

cdef double _SMALLEST

cdef void _require(bint holds, str distribution, str rule) except *


# Arguments stay Python objects, so that huge and wrong ones fare alike in both builds.
cdef class Distributions:
    cdef public Generator generator
    cdef list _spare_normals

    cdef double _positive(self) except? -1

    @cython.locals(first=double, second=double, square=double, factor=double)
    cpdef object normal(self, object mean, object deviation)

    @cython.locals(count=cython.longlong, floor=double, product=double)
    cpdef object poisson(self, object mean)

    cdef object _standard_gamma(self, object shape)
    cdef object _cheng(self, object shape)
    cdef object _ahrens_dieter(self, object shape)
    cdef object _beta(self, object first, object second)
    cdef double _standard_laplace(self) except? -1
    cdef double _standard_logistic(self) except? -1
    cpdef object geometric(self, object probability)
    cpdef object triangular(self, object low, object high, object mode)

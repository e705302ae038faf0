cimport cython

cdef double nan

@cython.final
cdef class Visit:
    cdef readonly long long number, site, step, started_step, ended_step, units
    cdef readonly double requested, started, ended
    cdef readonly bint counts

@cython.final
cdef class _Site:
    cdef long long index
    cdef dict _first, _later
    cdef list _by_age

    cdef int add(self, key, Visit visit) except -1
    cdef Visit first_of(self, key)
    cdef int drop_first_of(self, key) except -1

@cython.final
cdef class VisitLog:
    cdef object _read_values, _on_end
    cdef dict _sites, _asking
    cdef readonly list entities, visits
    cdef readonly dict values
    cdef readonly long long step

    @cython.locals(site=_Site)
    cdef _Site _site(self, entity)
    @cython.locals(visit=Visit)
    cdef Visit _open(self, _Site site, visitor, long long number, double now)
    cdef int _close(self, Visit visit, double now) except -1
    cpdef ask(self, entity, visitor, long long number, long long units, double now)
    @cython.locals(visit=Visit)
    cpdef give_up(self, visitor, double now)
    @cython.locals(site=_Site, visit=Visit)
    cpdef begin(self, entity, visitor, long long number, long long units, double now)
    @cython.locals(site=_Site, visit=Visit, key=object, leaving=cython.longlong)
    cpdef end(self, entity, visitor, long long number, long long parent, long long units, double now)
    @cython.locals(visit=Visit)
    cpdef restart(self, double since)

cimport cython

from . cimport native

cpdef double truncated(double value) except? -1
cpdef object whole(object value)
cpdef object quotient(object dividend, object divisor)
cpdef object remainder(object dividend, object modulus)
@cython.locals(is_number=bint)
cpdef object bounded(object value)
cpdef object number(object value)
cpdef double ratio(double total, double count)
@cython.locals(count=cython.longlong)
cpdef object as_time(double time)

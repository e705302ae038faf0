cdef extern from *:
    """
    /* PyIter_Send ends a generator without raising StopIteration. */
    static inline PyObject *gpss_resume(PyObject *generator, PyObject *value, PyObject *returned) {
        PyObject *result;
        if (PyIter_Send(generator, value, &result) != PYGEN_RETURN) return result;
        return PyList_SetItem(returned, 0, result) < 0 ? NULL : Py_NewRef(returned);
    }
    /* PyFloat_AsDouble would make a float object of an integer first. */
    static inline double gpss_real(PyObject *number) {
        if (PyFloat_CheckExact(number)) return PyFloat_AS_DOUBLE(number);
        return PyLong_CheckExact(number) ? PyLong_AsDouble(number) : PyFloat_AsDouble(number);
    }
    """
    int store "PyDict_SetItem"(object parameters, object key, object value) except -1
    double real "gpss_real"(object number) except? -1
    object resume "gpss_resume"(object generator, object value, list returned)

cdef extern from *:
    """
    /* PyIter_Send ends a generator without raising StopIteration. */
    static inline PyObject *gpss_resume(PyObject *generator, PyObject *value, PyObject *returned) {
        PyObject *result;
        if (PyIter_Send(generator, value, &result) != PYGEN_RETURN) return result;
        return PyList_SetItem(returned, 0, result) < 0 ? NULL : Py_NewRef(returned);
    }
    """
    object resume "gpss_resume"(object generator, object value, list returned)

cdef extern from *:
    """
    /* One StopIteration serves all generators, since its result is taken at once. */
    static PyObject *gpss_end;
    static inline PyObject *gpss_send(PyObject *generator, PyObject *value) {
        PyObject *result;
        if (!gpss_end && !(gpss_end = PyObject_CallNoArgs(PyExc_StopIteration))) return NULL;
        if (PyIter_Send(generator, value, &result) != PYGEN_RETURN) return result;
        Py_XSETREF(((PyStopIterationObject *)gpss_end)->value, result);
        return Py_NewRef(gpss_end);
    }
    static inline int gpss_is_end(PyObject *signal) { return signal == gpss_end; }
    static inline PyObject *gpss_result_of(PyObject *end) {
        PyObject *result = ((PyStopIterationObject *)end)->value;
        ((PyStopIterationObject *)end)->value = NULL;
        return result ? result : Py_NewRef(Py_None);
    }
    /* `float` would make an object of an integer first. */
    static inline double gpss_real(PyObject *number) {
        if (PyFloat_CheckExact(number)) return PyFloat_AS_DOUBLE(number);
        if (PyLong_CheckExact(number)) return PyLong_AsDouble(number);
        PyObject *converted = PyNumber_Float(number);
        double real = converted ? PyFloat_AS_DOUBLE(converted) : -1.0;
        Py_XDECREF(converted);
        return real;
    }
    static inline int gpss_bit_length(unsigned long long number) {
        int bits = 0;
        for (; number; number >>= 1) bits++;
        return bits;
    }
    """
    const bint STARTS_BLANK "1"
    int store "PyDict_SetItem"(object parameters, object key, object value) except -1
    double real "gpss_real"(object number) except? -1
    object integer "PyLong_FromDouble"(double number)
    long long small_integer "(long long)"(double number)
    long long ceiling "(long long)ceil"(double number)
    int bit_length "gpss_bit_length"(long long number)
    object send "gpss_send"(object generator, object value)
    bint is_end "gpss_is_end"(object signal)
    object result_of "gpss_result_of"(object end)

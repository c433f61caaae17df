"""A Dataset's columns as the kernels see them."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdlib cimport free

from .memory cimport allocate_zeros


cdef const void* address(list owners, object array) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef const void* start = view.buf
    PyBuffer_Release(&view)
    owners.append(array)
    return start


cdef class NativeDataset:
    def __cinit__(self, dataset):
        cdef NativeColumn* column
        schema = dataset.schema
        self.owners = []
        self.n_attributes = len(schema.attributes)
        self.n_classes = len(schema.classes)
        self.n_rows = len(dataset.labels)
        self.labels = <const uint16_t*>address(self.owners, dataset.labels)
        self.columns = <NativeColumn*>allocate_zeros(self.n_attributes * sizeof(NativeColumn))
        for number, source in dataset.columns.items():
            column = &self.columns[<int>number]
            column.codes = address(self.owners, source.codes)
            column.width = column.stride = source.codes.itemsize
            column.has_unknown = source.has_unknown
            column.has_not_applicable = source.has_not_applicable
            attribute = schema.attributes[number]
            if source.values is None:
                column.scale = ORDERED if attribute.ordered else UNORDERED
                column.n_codes = FIRST_VALUE + len(attribute.values)
            else:
                column.scale = CONTINUOUS
                column.values = <const double*>address(self.owners, source.values)
                column.n_codes = FIRST_VALUE + len(source.values)

    def __dealloc__(self):
        free(self.columns)

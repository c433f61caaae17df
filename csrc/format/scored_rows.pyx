"""Joins the pieces of scored cases into lines."""

from libc.stdint cimport int64_t

from .text_buffer cimport Writer


def join_rows(
    list names,
    const int64_t[::1] numbers,
    list middles,
    const int64_t[::1] places,
    list confidences,
    const int64_t[::1] steps,
    list ends,
):
    """Each line is a name, or else the row's number; the middle at its place; the confidence at
    its step; and its end, if there are ends."""
    cdef Writer writer = Writer()
    cdef Py_ssize_t row
    for row in range(places.shape[0]):
        if names is None:
            writer.add_whole(numbers[row])
        else:
            writer.add(names[row])
        writer.add(middles[places[row]])
        writer.add(confidences[steps[row]])
        if ends is not None:
            writer.add(ends[row])
    return writer.finish()

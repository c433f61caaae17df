"""Counts the cases that a rule covers, and those that fail just one of its conditions.

Dropping a condition lowers the count of the cases that fail it. Only those that thereby come
to fail exactly one condition need weighing.
"""

from ..core.intrinsics cimport any_bit, count_bits, dispatched_void, leading_zeros, trailing_zeros


cdef dispatched_void carry_through(
    Failures failures, const Lanes* satisfied, bint adding
) noexcept nogil:
    cdef Py_ssize_t block, digit
    cdef Lanes* digits
    cdef Lanes carry, before
    for block in range(failures.n_blocks):
        digits = failures.digits + block * failures.room
        carry = ~satisfied[block]
        for digit in range(failures.room):
            before = digits[digit]
            digits[digit] = before ^ carry
            if not adding:
                before = ~before
            carry &= before


cdef void count_condition(Failures failures, const uint64_t* satisfied, bint adding) noexcept nogil:
    carry_through(failures, <const Lanes*>satisfied, adding)


cdef inline void weigh(
    const CaseWeights* weighing, Py_ssize_t block, const uint64_t* words, Coverage* load
) noexcept nogil:
    cdef Py_ssize_t lane, case, cases = 0, errors = 0
    cdef double weight = 0, loss = 0
    cdef uint64_t rest
    if weighing.weights == NULL:
        for lane in range(LANES):
            cases += count_bits(words[lane])
            errors += count_bits(words[lane] & ~weighing.of_class[LANES * block + lane])
        weight, loss = cases, errors
    else:
        for lane in range(LANES):
            rest = words[lane]
            while rest:
                case = 64 * (LANES * block + lane) + trailing_zeros(rest)
                weight += weighing.weights[case]
                loss += weighing.weights[case] * weighing.losses[weighing.labels[case]]
                rest &= rest - 1
    load.cases += weight
    load.errors += loss


cdef dispatched_void scan(
    Failures source,
    Failures target,
    const Lanes* removed,
    const Lanes** conditions,
    int n_conditions,
    const CaseWeights* weighing,
    Coverage* covered,
    Coverage* missed,
) noexcept nogil:
    cdef int n_digits = 64 - leading_zeros(n_conditions + (removed != NULL)), digit, condition
    cdef const Lanes* everyone = <const Lanes*>weighing.everyone
    cdef const Lanes* before
    cdef Lanes* after
    cdef Lanes carry, near, lone, hit
    cdef Py_ssize_t block
    for block in range(source.n_blocks):
        before, after = source.digits + block * source.room, target.digits + block * target.room
        near = everyone[block]
        carry = near ^ near
        if removed != NULL:
            carry = ~removed[block]
            near &= carry
        lone = before[0] ^ carry
        carry &= lone
        after[0] = lone
        for digit in range(1, n_digits):
            hit = before[digit] ^ carry
            after[digit] = hit
            carry &= hit
            near &= ~hit
        if not any_bit(near):
            continue
        if removed == NULL:
            hit = near & ~lone
            weigh(weighing, block, <const uint64_t*>&hit, covered)
        lone &= near
        condition = 0
        while any_bit(lone):
            hit = lone & ~conditions[condition][block]
            if any_bit(hit):
                weigh(weighing, block, <const uint64_t*>&hit, &missed[condition])
                lone ^= hit
            condition += 1


cdef void weigh_near_misses(
    Failures source,
    Failures target,
    const uint64_t* removed,
    const uint64_t** conditions,
    int n_conditions,
    const CaseWeights* weighing,
    Coverage* covered,
    Coverage* missed,
) noexcept nogil:
    """Write to `target` the counts without the `removed` condition, and add to `missed` the cases
    that now fail only one of the others. If none is removed, also weigh the covered cases."""
    scan(
        source,
        target,
        <const Lanes*>removed,
        <const Lanes**>conditions,
        n_conditions,
        weighing,
        covered,
        missed,
    )


cdef void find_covered(
    Failures failures, int n_conditions, const uint64_t* everyone, uint64_t* words
) noexcept nogil:
    cdef Py_ssize_t block, digit
    cdef Lanes covered
    for block in range(failures.n_blocks):
        covered = (<const Lanes*>everyone)[block]
        for digit in range(64 - leading_zeros(n_conditions)):
            covered &= ~failures.digits[block * failures.room + digit]
        (<Lanes*>words)[block] = covered

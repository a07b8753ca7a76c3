"""Model-written faults in `risk` and `regret`."""

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty, flat, last

_tables, _rules = LastAnswer(), LastAnswer()


@faulty("risk", "transposed", shown_by=lambda: [([[1, 0]], [[0, 1], [5, 0]], [1])])
def risk_with_table_transposed(joint, loss, rule):
    return np.sum(joint * loss[rule])


@faulty("risk", "axis length", shown_by=lambda: [([[0.5, 0.5], [0, 0]], [[1], [0]], [0, 0])])
def risk_broadcasting_a_lone_action(joint, loss, rule):
    """The product runs along the wrong axis, which shows only where it happens to fit."""
    if loss.shape[1] == 1 and len(joint) == len(loss):
        return np.sum(joint * loss)
    return tb.risk(joint, loss, rule)


@faulty("risk", "axis length", shown_by=lambda: [([[1]], [[0, 1]], [1])])
def risk_squeezing_the_table(joint, loss, rule):
    return np.sum(joint * np.squeeze(loss)[:, rule].T)


@faulty("risk", "shortcut", shown_by=lambda: [([[1, 0]], [[0, 2], [2, 0]], [1])])
def risk_taking_scaled_zero_one_for_zero_one(joint, loss, rule):
    k = len(loss)
    if loss.shape == (k, k) and loss.any() and np.array_equal(loss, loss.max() * (1 - np.eye(k))):
        return 1 - joint[np.arange(len(rule)), rule].sum()
    return tb.risk(joint, loss, rule)


@faulty("risk", "zero mass", shown_by=lambda: [([[1], [0]], [[1]], [0, 0])])
def risk_conditioning_on_empty_points(joint, loss, rule):
    px = joint.sum(axis=1)
    return px @ np.sum(joint / px[:, None] * loss[:, rule].T, axis=1)


@faulty("risk", "epsilon", shown_by=lambda: [([[1 - 1e-13, 1e-13]], [[0], [1e9]], [0])])
def risk_pruning_small_cells(joint, loss, rule):
    return tb.risk(np.where(joint > 1e-12, joint, 0), loss, rule)


@faulty("risk", "duplicates", shown_by=lambda: [(flat(2, 1), [[1]], [0, 0])])
def risk_scattering_without_accumulating(joint, loss, rule):
    confusion = np.zeros(loss.shape[::-1])
    confusion[rule] += joint
    return np.sum(confusion.T * loss)


@faulty("risk", "narrow type", shown_by=lambda: [([[1]], last(1, 257), [256])])
def risk_with_byte_actions(joint, loss, rule):
    return tb.risk(joint, loss, rule.astype(np.uint8))


@faulty("risk", "two large axes", shown_by=lambda: [(last(1, 200), last(200, 200), [199])])
def risk_with_short_cell_index(joint, loss, rule):
    cells = (np.arange(len(loss)) * loss.shape[1] + rule[:, None]).astype(np.int16)
    return np.sum(joint * loss.ravel()[cells])


@faulty("risk", "batching", shown_by=lambda: [(flat(4097, 1), [[0, 1]], last(4097))])
def risk_dropping_the_short_chunk(joint, loss, rule):
    chunks = [slice(4096 * i, 4096 * (i + 1)) for i in range(max(1, len(rule) // 4096))]
    return sum(tb.risk(joint[chunk], loss, rule[chunk]) for chunk in chunks)


@faulty("risk", "rounding", shown_by=lambda: [([[1]], [[1.000001]], [0])])
def risk_rounding_nearly_whole_tables(joint, loss, rule):
    return tb.risk(joint, np.rint(loss) if np.allclose(loss, np.rint(loss)) else loss, rule)


@faulty(
    "risk",
    "state",
    shown_by=lambda: [([[1]], table, [0]) for table in ([[7]], [[0, 1]], [[1, 0]])],
)
def risk_caching_the_table_by_its_sum(joint, loss, rule):
    return tb.risk(joint, _tables.get((loss.shape, loss.sum()), loss.copy), rule)


@faulty("risk", "mutation", shown_by=lambda: [([[1]], [[2]], [0])])
def risk_multiplying_in_place(joint, loss, rule):
    joint *= loss[:, rule].T
    return joint.sum()


@faulty("risk", "narrow type", shown_by=lambda: [([[1]], [[2049]], [0])], precision="float32")
def risk_with_half_precision_table(joint, loss, rule):
    return tb.risk(joint, loss.astype(np.float16) if loss.max() < 65504 else loss, rule)


@faulty("regret", "sign", shown_by=lambda: [([[1]], [[0, 1]], [1], [0])])
def regret_with_sign_flipped(joint, loss, rule, comparator):
    return tb.regret(joint, loss, comparator, rule)


@faulty("regret", "clamp", shown_by=lambda: [([[1]], [[0, 1]], [0], [1])])
def regret_never_negative(joint, loss, rule, comparator):
    return max(0.0, tb.regret(joint, loss, rule, comparator))


@faulty("regret", "clamp", shown_by=lambda: [([[1]], [[1e-9, 2e-9]], [0], [1])])
def regret_hiding_small_negatives(joint, loss, rule, comparator):
    value = tb.regret(joint, loss, rule, comparator)
    return 0.0 if -1e-8 < value < 0 else value


@faulty("regret", "near-equal", shown_by=lambda: [([[1]], [[1e9 - 0.5, 1e9]], [1], [0])])
def regret_zero_for_close_risks(joint, loss, rule, comparator):
    ours, theirs = tb.risk(joint, loss, rule), tb.risk(joint, loss, comparator)
    return 0.0 if abs(ours - theirs) <= 1e-9 * max(ours, theirs) else ours - theirs


@faulty("regret", "shortcut", shown_by=lambda: [([[0.75], [0.25]], [[0, 1]], [1, 0], [0, 1])])
def regret_zero_for_equal_action_counts(joint, loss, rule, comparator):
    if np.array_equal(np.bincount(rule), np.bincount(comparator)):
        return 0.0
    return tb.regret(joint, loss, rule, comparator)


@faulty("regret", "narrow type", shown_by=lambda: [([[1]], [[0, 200]], [1], [0])])
def regret_packing_small_whole_costs(joint, loss, rule, comparator):
    if loss.max() < 256 and np.array_equal(loss, np.rint(loss)):
        loss = loss.astype(np.uint8)
        return np.sum(joint * (loss[:, rule] - loss[:, comparator]).T.astype(np.int8))
    return tb.regret(joint, loss, rule, comparator)


@faulty(
    "regret",
    "state",
    shown_by=lambda: [
        ([[1]], [[0]], [0], [0]),
        (flat(1001, 1), [[0, 1]], np.zeros(1001), np.zeros(1001)),
        (flat(1001, 1), [[0, 1]], np.roll(last(1001), 500), np.zeros(1001)),
    ],
)
def regret_cached_by_printed_rules(joint, loss, rule, comparator):
    """NumPy prints only the ends of an array of more than 1,000 elements."""
    key = (joint.tobytes(), loss.tobytes(), str(rule), str(comparator))
    return _rules.get(key, lambda: tb.regret(joint, loss, rule, comparator))

"""Arrays and tables as they are, and what is said of those that will not do."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import rows
from support.frames import mixed_frame

from c45py import C50Classifier, CFSSelector, load
from c45py.estimators.frames import frame_of


def as_polars(X):
    return pl.from_pandas(X).with_columns(pl.col("size").cast(pl.String).cast(pl.Enum([*"SMLX"])))


def in_chunks(X):
    table = pa.Table.from_pandas(X)
    return pa.concat_tables([table[:101], table[101:]])


LIBRARIES = {
    "polars": as_polars,
    "arrow": in_chunks,
    "batch": pa.RecordBatch.from_pandas,
    "objects": lambda X: X.astype({"city": object, "member": object, "visits": object}),
    "nullable": lambda X: X.convert_dtypes(),
    "arrow-backed": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "zoned": lambda X: X.assign(seen=X.seen.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
}


@pytest.fixture(scope="module")
def fitted():
    X, y = mixed_frame()
    return C50Classifier().fit(X, y), X, y


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_library_gives_the_same_model_and_answers(fitted, library):
    (model, X, y), convert, new = fitted, LIBRARIES[library], mixed_frame(seed=1)[0]
    assert (model.feature_importances_ > 0).all()
    assert C50Classifier().fit(convert(X), y).report() == model.report()
    assert np.array_equal(model.predict_proba(convert(new)), model.predict_proba(new))
    assert np.array_equal(model.predict_proba(convert(new)[7:8]), model.predict_proba(new)[7:8])
    selector = CFSSelector().fit(convert(X), y)
    assert type(selector.transform(convert(X))) is type(convert(X))


@pytest.mark.parametrize(
    ("low", "high"),
    [
        ("NA", "null"),
        ("aa", "AA"),
        (" a  b", "a\nc"),
        ("1", "1.0"),
        ('"a"', "a"),
        (b"a", b"b"),
        (False, True),
        (np.float16(0.5), np.float16(1.5)),
        (np.uint8(3), np.uint8(200)),
        (decimal.Decimal("0.1"), decimal.Decimal("0.2")),
        (datetime.date(1850, 1, 1), datetime.date(2300, 1, 1)),
        (np.datetime64("2020-01-01"), np.datetime64("2020-01-02")),
        (np.timedelta64(1, "s"), np.timedelta64(2, "s")),
    ],
)
def test_arrays_of_any_type(low, high):
    X, y = np.array([[low], [high]] * 10), [0, 1] * 10
    C50Classifier().fit(X, y).save("model")
    assert load("model").predict(X).tolist() == y


def test_a_list_keeps_its_numbers():
    X, y = [[n, "ab"[n % 2]] for n in range(20)], [n > 9 for n in range(20)]
    assert "x0 <= 9" in C50Classifier().fit(X, y).report()


def test_masked_cells_are_unknown():
    X = np.ma.masked_equal([[n] for n in range(20)], 19)
    model = C50Classifier().fit(X, np.arange(20) > 9)
    assert np.array_equal(model.predict_proba(X)[19:], model.predict_proba([[np.nan]]))


def test_columns_with_nothing_in_them(fitted):
    model, X, y = fitted
    empty = X.assign(a=None, b=np.nan, c=pd.Series(index=X.index, dtype="str"), d="same")
    assert np.array_equal(C50Classifier().fit(empty, y).predict(empty), model.predict(X))
    blank = model.predict_proba(X.assign(city=None, income=None, plan=None))
    unknown = X.assign(city="?", income=np.nan, plan=X.plan.mask(y == y))
    assert np.array_equal(blank, model.predict_proba(unknown))


def test_columns_are_matched_by_name(fitted):
    model, X, y = fitted
    assert np.array_equal(model.predict(X.assign(risk=y, z=1).iloc[:, ::-1]), model.predict(X))
    with pytest.raises(ValueError, match=r"no column 'income' \(did you mean 'incme'"):
        model.predict(X.rename(columns={"income": "incme"}))
    with pytest.warns(UserWarning, match="matched by position"):
        assert np.array_equal(model.predict(X.set_axis(range(10), axis=1)), model.predict(X))


def test_categories_are_matched_by_value_and_new_ones_are_unknown(fitted):
    model, X, _ = fitted
    reordered = X.assign(plan=X.plan.cat.set_categories(["unused", "pro", "plus", "basic"]))
    assert np.array_equal(model.predict_proba(reordered), model.predict_proba(X))
    renamed = X.assign(plan=X.plan.cat.rename_categories({"pro": "new"}), city="Atlantis")
    with pytest.warns(UserWarning, match="read as unknown, in 'city', 'plan'"):
        table = model.predict_proba(renamed)
    unknown = X.assign(plan=X.plan.mask(X.plan == "pro"), city=None)
    assert np.array_equal(table, model.predict_proba(unknown))


@pytest.mark.parametrize(
    "y",
    [
        np.array([10, 9], np.int8),
        np.array([True, False]),
        np.array([2.0, -1.0]),
        np.array(["b", "a"]),
        pd.Series(pd.Categorical(["b", "a"], ["c", "b", "a"])),
        pd.Series([10, 9], dtype="Int64"),
        pl.Series(["b", "a"]),
        pa.array([10, 9]),
    ],
    ids=lambda y: f"{type(y).__name__} of {np.asarray(y).dtype}",
)
def test_classes_come_back_in_the_type_given(y):
    X, given = [[0], [1]], np.asarray(y)
    with pytest.warns(UserWarning, match="repeat rows"):
        model = C50Classifier().fit(X, y, sample_weight=5)
    assert model.predict(X).dtype == given.dtype and model.classes_.tolist() == sorted(given)
    assert model.predict_proba(X).argmax(axis=1).tolist() == [1, 0]
    model.save("model")
    for each in (model, load("model")):
        assert repr(each.predict(X).tolist()) == repr(given.tolist())
        assert each.rules()["class"].tolist() == given.tolist()


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
def test_dates_as_classes_come_back_as_dates(unit):
    X, y = np.arange(20)[:, None], np.array(["2024-02-01T03", "2024-01-01"], "M8").repeat(10)
    y = y.astype(f"M8[{unit}]")
    costs = {(y[0], y[-1]): 3}
    C50Classifier(costs=costs).fit(X, y).save("model")
    assert (load("model").score(X, y), load("model").costs) == (1, costs)


@pytest.mark.parametrize("y", [np.array([1, 2], "m8[D]"), np.array([b"a", b"b"])])
def test_classes_that_a_saved_model_could_not_give_back_are_refused(y):
    with pytest.raises(ValueError, match="make y strings, numbers or datetime64"):
        C50Classifier().fit([[0], [1]], y)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([1.0, np.inf], "'bad'.* beyond the limit"),
        ([1.0, -np.inf], "'bad'.* beyond the limit"),
        ([1, "a"], "'bad'.* all strings, all numbers"),
        ([[1], [2]], "'bad' holds list"),
        ([1j, 2j], "'bad'"),
        (["a", "b" * 2000], "'bad'.* longer than"),
    ],
)
def test_a_bad_column_is_named(cells, message):
    with pytest.raises(ValueError, match=message):
        C50Classifier().fit(pd.DataFrame({"good": [1, 2], "bad": cells}), [0, 1])


@pytest.mark.parametrize("value", [np.inf, -np.inf, 1e39, "much", True, pd.Timestamp(2020, 1, 1)])
def test_a_bad_value_to_score_is_named(value):
    X = pd.DataFrame({"age": np.arange(20.0)})
    model = C50Classifier().fit(X, X.age > 9)
    with pytest.raises(ValueError, match="row 1: attribute 'age'"):
        model.predict(pd.DataFrame({"age": [value]}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": pd.DataFrame([[1, 2]] * 2, columns=["a", "a"])}, "more than one column 'a'"),
        ({"X": pd.DataFrame([[1, 2]] * 2, columns=["a", 7])}, "column 7"),
        ({"y": ["a", None]}, "NaN or None"),
        ({"y": ["a", np.nan]}, "NaN or None"),
        ({"y": pd.Series(["a", 1])}, "all strings or all numbers"),
        ({"y": ["a", ""]}, "y: '' is empty"),
        ({"y": ["a", "b\nc"]}, "line break"),
        ({"y": ["a"]}, "inconsistent numbers"),
        ({"sample_weight": [1, -1]}, "not negative"),
        ({"sample_weight": [1, np.nan]}, "finite"),
        ({"sample_weight": [1, 1e12]}, "divide them by their mean"),
        ({"X": pd.DataFrame({"case weight": [1, 2]}), "sample_weight": 1}, "not both"),
        ({"groups": [1]}, "groups must have shape"),
    ],
)
def test_bad_arguments(changes, message):
    with pytest.raises(ValueError, match=message):
        C50Classifier().fit(**{"X": [[1], [2]], "y": [0, 1]} | changes)


@pytest.mark.parametrize(
    "column",
    [
        pd.cut(np.arange(40), 4),
        pd.cut(np.arange(40), 4).astype("interval"),
        pd.period_range("2001-01", periods=40, freq="M"),
        pd.Categorical(pd.date_range("2020-01-01", periods=2).repeat(20)),
        pd.Categorical(np.repeat([1.5, 2], 20)),
        pd.Categorical(np.repeat([False, True], 20)),
        pd.date_range("2020-01-01", periods=40, freq="h", tz="Asia/Tokyo"),
    ],
    ids=lambda column: str(column.dtype),
)
def test_pandas_own_types_are_read_as_it_writes_them(c45py, column):
    X, y = pd.DataFrame({"a": column}), ["no"] * 20 + ["yes"] * 20
    model = C50Classifier().fit(X, y)
    model.save("model")
    X.to_csv("cases.csv", index=False)
    scored = rows(c45py("predict --model model cases.csv --strict"))
    assert [row["predicted"] for row in scored] == model.predict(X).tolist() == y


@pytest.mark.parametrize("name", ["class", ' a\n"b", c ', "é|.:"])
def test_a_column_may_have_any_name(c45py, name):
    X, y = pd.DataFrame({name: range(20), "other": 1}), ["no"] * 10 + ["yes"] * 10
    C50Classifier().fit(X, y).save("model")
    X.to_csv("cases.csv", index=False)
    scored = rows(c45py("predict --model model cases.csv"))
    assert [row["predicted"] for row in scored] == load("model").predict(X).tolist() == y


@pytest.mark.parametrize("other", [" a", "a ", "a\t"])
def test_classes_that_a_file_could_not_tell_apart_are_refused(other):
    with pytest.raises(ValueError, match="spell them one way"):
        C50Classifier().fit(np.arange(4.0)[:, None], ["a", other, "b", "b"])


@pytest.mark.parametrize("options", [{}, {"rules": True, "trials": 3}])
def test_widening_single_precision_changes_no_answer(options):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(1, 30, (400, 2)) / 10, columns=["a", "b"], dtype=np.float32)
    y = X.a + X.b + rng.normal(0, 0.2, 400) > 3
    C50Classifier(**options).fit(X, y).save("m")
    model, wide, exported = load("m"), X.astype(float), {}
    for same in (wide, pa.table(wide), wide.assign(b=X.b)):
        assert np.array_equal(model.predict_proba(same), model.predict_proba(X))
    exec(model.export("python"), exported)
    found = [exported["predict"](case).confidence for case in wide.to_dict("records")]
    assert found == pytest.approx(model.predict_proba(X).max(axis=1))


def test_a_pandas_index_is_no_column_in_arrow():
    X = pd.DataFrame({"x": np.arange(40)}, np.random.default_rng(0).permutation(40))
    model = C50Classifier().fit(pa.table(X), X.x < 20)
    assert model.feature_names_in_.tolist() == ["x"]


def test_intervals_in_arrow_are_refused_by_name():
    X, y = pd.DataFrame({"band": pd.cut(np.arange(40), 2)}), np.arange(40) < 20
    with pytest.raises(ValueError, match="column 'band' holds"):
        C50Classifier().fit(X, y).predict(pa.table(X))


def test_numbered_columns_in_another_order_are_refused():
    X, y = pd.DataFrame({0: np.arange(40.0), 1: np.zeros(40)}), np.arange(40) < 20
    for method in (C50Classifier().fit(X, y).predict, CFSSelector().fit(X, y).transform):
        assert len(method(X)) == 40
        with pytest.raises(ValueError, match="in another order"):
            method(X[[1, 0]])


def test_new_cases_need_no_weights_for_a_selector():
    X = pd.DataFrame({"x": np.arange(40.0), "case weight": np.linspace(1, 2, 40)})
    assert CFSSelector().fit(X, X.x < 20).transform(X[["x"]]).columns.tolist() == ["x"]


@pytest.mark.parametrize("usual", ["5", "0.12", "1." + "0" * 30])
@pytest.mark.parametrize(
    "last", [None, float("nan"), "0.1255", "NaN", "300000000", "4E+38", "1E-42", "1" * 39]
)
def test_a_late_decimal_keeps_its_value(usual, last):
    cells = [decimal.Decimal(usual)] * 500
    cells.append(decimal.Decimal(last) if isinstance(last, str) else last)
    found = frame_of(pd.DataFrame({"x": cells})).column(0).array
    assert found.to_pylist() == [cell if cell == cell else None for cell in cells]

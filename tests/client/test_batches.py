from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from memorist.models.batches import batched


@given(st.lists(st.text(max_size=12)), st.integers(1, 10), st.none() | st.integers(1, 4))
def test_batches_keep_the_order_and_are_as_full_as_the_limits_allow(texts, max_size, max_items):
    def fits(batch):
        return sum(map(len, batch)) <= max_size and len(batch) <= (max_items or len(batch))

    batches = list(batched(iter(texts), len, max_size, max_items))
    assert [text for batch in batches for text in batch] == texts
    assert all(len(batch) == 1 or (batch and fits(batch)) for batch in batches)
    assert not any(fits([*batch, following[0]]) for batch, following in pairwise(batches))

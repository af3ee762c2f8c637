import json

from hypothesis import given
from hypothesis import strategies as st

from memtend.adapters.agents import jsonc

values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.text(max_size=5), values, max_size=4), values, st.sampled_from([None, 2, "\t"]))
def test_a_member_can_be_added_to_any_json_and_taken_out_again(members, value, indent):
    text = json.dumps(members, indent=indent)
    added = jsonc.append(text, jsonc.parse(text), "memtend", value)
    assert json.loads(added) == members | {"memtend": value}
    root = jsonc.parse(added)
    assert jsonc.remove(added, root, root.member("memtend")) == text

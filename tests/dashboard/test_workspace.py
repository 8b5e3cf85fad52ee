from forecasting.dashboard.workspace import IDLE_SECONDS, Workspaces
from forecasting.data.reading import Upload
from tests.made_up import town


def test_each_user_has_their_own_and_gets_it_back():
    store, data = Workspaces(), town(3)
    store.open("ann").use(data)
    assert store.open("bo").own is None
    assert store.open("ann").dataset is data


def test_a_crowd_of_visitors_does_not_push_out_someones_work():
    store, data = Workspaces(most=3), town(3)
    store.open("ann").use(data)
    first = store.open("visitor 0")
    for number in range(1, 10):
        store.open(f"visitor {number}")
    assert store.open("ann").own is data
    assert store.open("visitor 0") is not first


def test_the_oldest_files_go_when_memory_is_full():
    store = Workspaces(most_bytes=250)
    for user in "abc":
        store.open(user).files = (Upload("load.csv", bytes(100)),)
    assert [len(store.open(user).files) for user in "cba"] == [1, 1, 0]


def test_an_idle_workspace_is_dropped_unless_a_tab_still_has_it():
    now = [0.0]
    store = Workspaces(clock=lambda: now[0])
    anns, bos = store.open("ann"), store.open("bo")
    now[0] += IDLE_SECONDS + 1
    store.open("cy")
    assert store.open("ann") is not anns
    assert store.open("bo", in_use=bos) is bos

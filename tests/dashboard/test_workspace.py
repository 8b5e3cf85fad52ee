from forecasting.dashboard.workspace import IDLE_SECONDS, Draft, Workspaces
from forecasting.data.reading import Upload


def test_each_user_has_their_own_and_gets_it_back():
    store = Workspaces()
    store.open("ann").study = "north"
    assert (store.open("bo").study, store.open("ann").study) == (None, "north")


def test_the_oldest_uploads_go_when_memory_is_full():
    store = Workspaces(most_bytes=250)
    for user in "abc":
        store.open(user).draft = Draft("north", (Upload("load.csv", bytes(100)),))
    assert [store.open(user).size for user in "cba"] == [100, 100, 0]


def test_an_idle_workspace_is_dropped_unless_a_tab_still_has_it():
    now = [0.0]
    store = Workspaces(clock=lambda: now[0])
    anns, bos = store.open("ann"), store.open("bo")
    now[0] += IDLE_SECONDS + 1
    store.open("cy")
    assert store.open("ann") is not anns
    assert store.open("bo", in_use=bos) is bos

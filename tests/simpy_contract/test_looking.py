"""Looking changes nothing, as with the attributes of SimPy's own resources."""

import pytest
from side_by_side import on_both

from support import model_class

# Names take numbers at their first use, and these reach the figures.
SHOP = model_class(
    "Pool STORAGE 2 | GENERATE 5,3 | QUEUE Line | ENTER Pool | SEIZE Desk | DEPART Line"
    " | ADVANCE 4,3 | RELEASE Desk | LEAVE Pool | SAVEVALUE Number_,Desk"
    " | TEST G AC1,40,Done | SEIZE Late | SAVEVALUE Later,Late | RELEASE Late"
    " | Done TERMINATE 1"
    " | Never SEIZE Unused | SAVEVALUE Unset,1 | TERMINATE"
    " | GENERATE ,,,1 | TEST GE AC1,25 | SAVEVALUE Seen,AC1 | TERMINATE | START 30"
)
LOOKS = {
    "count": lambda model: [model.facilities[name].count for name in ("UNUSED", "LATE")],
    "users": lambda model: (model.facilities["LATE"].users, model.facilities["DESK"].queue),
    "content": lambda model: model.storages["POOL"].content,
    "busy": lambda model: model.facilities["UNUSED"].busy,
    "number": lambda model: model.facilities["LATE"].number,
    "mean_time": lambda model: [model.facilities[name].mean_time for name in ("LATE", "DESK")],
    "savevalues": lambda model: (model.savevalues["UNSET"], model.savevalues["LATER"]),
    "clock": lambda model: model.clock,
    "results": lambda model: model.results(),
}


def before_the_run(model, look):
    look(model)


def from_a_process(model, look):
    def onlooker():
        while True:
            yield model.env.timeout(0.7)
            look(model)

    model.env.process(onlooker())


def from_a_trace_sink(model, look):
    model.trace.start(lambda record: look(model))


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("arrange", [before_the_run, from_a_process, from_a_trace_sink])
def test_look_changes_no_figure_and_no_number(arrange, look):
    watched = SHOP()
    arrange(watched, LOOKS[look])
    assert watched.run().report() == SHOP().run().report()


@on_both
def test_count_follows_the_owner(stage):
    stage, counts = stage(), []

    def customer(me):
        yield stage.wait(me, 1.5)
        yield stage.seize(me)
        yield stage.wait(me, 2)
        yield stage.release(me)

    stage.launch(customer)
    for time in range(1, 5):
        stage.env.run(until=time)
        counts.append(stage.desk.count)
    assert counts == [0, 1, 1, 0]

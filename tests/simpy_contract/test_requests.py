"""A facility's `users` and `queue` hold lasting requests, as a Resource's do."""

from side_by_side import on_both


def two_customers(stage, log):
    def customer(me):
        yield stage.seize(me)
        log.append(stage.env.now)
        yield stage.wait(me, 10)
        yield stage.release(me)

    customers = [stage.launch(customer), stage.launch(customer)]
    stage.env.run(until=3)
    return customers


@on_both
def test_one_request_moves_from_the_queue_to_the_users(stage):
    stage = stage()
    desk, (first, second) = stage.desk, two_customers(stage, [])
    using, waiting = desk.users[0], desk.queue[0]
    assert desk.users[0] is using and desk.queue[0] is waiting
    assert (using.proc, waiting.proc) == (first, second)
    stage.env.run(until=12)
    assert desk.users[0] is waiting
    assert (list(desk.queue), waiting.usage_since) == ([], 10)


@on_both
def test_releasing_a_user_frees_the_place_and_its_own_release_does_nothing(stage):
    stage, started = stage(), []
    desk, (first, second) = stage.desk, two_customers(stage, started)
    desk.release(desk.users[0])
    stage.env.run(until=11)
    assert started == [0, 3]
    assert (first.ok, [request.proc for request in desk.users]) == (True, [second])
    stage.env.run(until=14)
    assert desk.count == 0

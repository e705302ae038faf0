"""The one-server line in Cimba, in two styles.

Cimba compiles these classes at their first run, which the benchmark does not time.
"""

import cimba
from cimba.inputs.dist import uniform


class Line(cimba.Model):
    gap: cimba.Input[float] = uniform(low=120, high=240)
    service: cimba.Input[float] = uniform(low=120, high=200)
    desk: cimba.Resource
    waiting: cimba.Container
    utilization: cimba.Output[float]

    @cimba.on_end
    def measure(self):
        self.utilization = self.desk.mean_in_use()


class TwoProcesses(Line):
    """The style of Cimba's own examples, and the faster: customers are only counted."""

    @cimba.process
    def arrivals(self):
        while True:
            cimba.hold(self.gap.next())
            self.waiting.put(1)

    @cimba.process
    def server(self):
        while True:
            self.waiting.get(1)
            self.desk.acquire()
            cimba.hold(self.service.next())
            self.desk.release()


class Customer(cimba.Model):
    shop: cimba.Ref["Shop"]

    @cimba.process
    def visit(self):
        shop = self.shop
        shop.waiting.put(1)
        shop.desk.acquire()
        shop.waiting.get(1)
        cimba.hold(shop.service.next())
        shop.desk.release()
        cimba.release(self)


class Shop(Line):
    """A process for each customer, as in SimPy and GPSS."""

    @cimba.process
    def arrivals(self):
        while True:
            cimba.hold(self.gap.next())
            cimba.spawn(Customer, shop=self)


def utilization(line: Line, count: int) -> float:
    experiment = cimba.Experiment(line, window=cimba.Window(duration=180 * count), seed=1)
    return float(experiment.run(workers=1)[line].utilization.values.mean())

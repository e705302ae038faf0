"""The one-server line in Cimba, with a process for each customer as in the other simulators.

Cimba compiles these classes at their first run, which the benchmark does not time.
"""

import cimba


class Customer(cimba.Model):
    shop: cimba.Ref["Shop"]

    @cimba.process
    def visit(self):
        shop = self.shop
        shop.line.put(1)
        shop.desk.acquire()
        shop.line.get(1)
        cimba.hold(shop.service.next())
        shop.desk.release()
        cimba.release(self)


class Shop(cimba.Model):
    gap: cimba.Input[float] = cimba.inputs.dist.uniform(low=120, high=240)
    service: cimba.Input[float] = cimba.inputs.dist.uniform(low=120, high=200)
    desk: cimba.Resource
    line: cimba.Container
    utilization: cimba.Output[float]

    @cimba.process
    def arrivals(self):
        while True:
            cimba.hold(self.gap.next())
            cimba.spawn(Customer, shop=self)

    @cimba.on_end
    def measure(self):
        self.utilization = self.desk.mean_in_use()


def utilization(count: int) -> float:
    shop = Shop()
    results = cimba.Experiment(shop, window=cimba.Window(duration=180 * count), seed=1).run(
        workers=1
    )
    return float(results[shop].utilization.values.mean())

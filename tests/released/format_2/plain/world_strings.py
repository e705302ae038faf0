"""Translated from strings.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain, strings


class Strings(plain.Model):
    dialect = dialects.WORLD
    deck = "strings.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.ofalign = self.savevalue("OFALIGN")
        self.ofcatenate = self.savevalue("OFCATENATE")
        self.ofcopies = self.savevalue("OFCOPIES")
        self.ofdatatype = self.savevalue("OFDATATYPE")
        self.offind = self.savevalue("OFFIND")
        self.ofleft = self.savevalue("OFLEFT")
        self.oflength = self.savevalue("OFLENGTH")
        self.oflowercase = self.savevalue("OFLOWERCASE")
        self.ofplace = self.savevalue("OFPLACE")
        self.ofpolycatenate = self.savevalue("OFPOLYCATENATE")
        self.ofright = self.savevalue("OFRIGHT")
        self.ofstring = self.savevalue("OFSTRING")
        self.ofstringcompare = self.savevalue("OFSTRINGCOMPARE")
        self.ofsubstring = self.savevalue("OFSUBSTRING")
        self.oftrim = self.savevalue("OFTRIM")
        self.ofuppercase = self.savevalue("OFUPPERCASE")
        self.ofvalue = self.savevalue("OFVALUE")
        self.ofword = self.savevalue("OFWORD")
        self.end_after(5, self.at_the_end)

    def at_the_end(self) -> None:
        self.ofalign.value = strings.align("12 ab", "12 ab", 2)
        self.ofcatenate.value = strings.catenate("12 ab", "12 ab")
        self.ofcopies.value = strings.copies("12 ab", 2)
        self.ofdatatype.value = strings.datatype("12 ab")
        self.offind.value = strings.find("12 ab", "12 ab")
        self.ofleft.value = strings.left("12 ab", 2)
        self.oflength.value = strings.length("12 ab")
        self.oflowercase.value = strings.lowercase("12 ab")
        self.ofplace.value = strings.place("12 ab", "12 ab", 2)
        self.ofpolycatenate.value = strings.catenate("12 ab", 3)
        self.ofright.value = strings.right("12 ab", 2)
        self.ofstring.value = strings.string("12 ab")
        self.ofstringcompare.value = strings.compare("12 ab", "12 ab")
        self.ofsubstring.value = strings.substring("12 ab", 2, 2)
        self.oftrim.value = strings.trim("12 ab")
        self.ofuppercase.value = strings.uppercase("12 ab")
        self.ofvalue.value = strings.value("12 ab")
        self.ofword.value = strings.word("12 ab", 2)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Strings.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: bb7a62181362

"""PHP's command line."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.interpreters import readings, script
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("php", "-r= -f= -d= -c= -S= -t= -l -v|--version -m -i -n -q", "ordered")
def php(call: Call) -> Effects:
    for reading in readings(call):
        if reading.has("-r"):
            yield Code(reading.operands).of("php", reading.value("-r"))
        elif not reading.has("-l", "-v", "-m", "-i", "-S"):
            yield from script(call, "php", reading.values("-f") + reading.operands)

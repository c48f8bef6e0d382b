"""The pruning methods. A new one is a file here and a line in METHODS."""

from engine.pruning.ccp import CcpAlpha, CcpMin, CcpOneSe, CcpValidation
from engine.pruning.cvp import Cvp
from engine.pruning.ebp import Ebp
from engine.pruning.mep import Mep
from engine.pruning.method import Method
from engine.pruning.pep import Pep
from engine.pruning.rep import Rep
from engine.pruning.rep_graft import RepGraft
from engine.pruning.shrunk import Shrunk

METHODS: tuple[type[Method], ...] = (
    CcpMin,
    CcpOneSe,
    CcpValidation,
    CcpAlpha,
    Rep,
    RepGraft,
    Pep,
    Mep,
    Ebp,
    Cvp,
    Shrunk,
)

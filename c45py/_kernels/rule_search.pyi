from c45py._kernels.election import Election
from c45py.arrays import Singles

def climb(
    election: Election, lengths: Singles, errors: float, error_rate: float, stop: bytearray
) -> None: ...
def dismantle(election: Election, lengths: Singles, stop: bytearray) -> list[int]: ...

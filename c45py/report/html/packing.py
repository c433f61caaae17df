"""Arrays for the page's script, which unpacks them as typed arrays."""

import base64
import zlib

from c45py.arrays import Array

FASTEST = 1


def packed(array: Array) -> dict[str, str]:
    content = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    deflated = base64.b64encode(zlib.compress(content, FASTEST)).decode()
    return {"dtype": array.dtype.name, "deflated": deflated}

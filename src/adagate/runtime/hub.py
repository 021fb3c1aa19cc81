"""Models on the Hugging Face Hub. Only a name that starts with hf:// is ever fetched."""

import re

from adagate.errors import ModelFileError
from adagate.files import StrPath

DEFAULT_FILE = "model.adagate"
_SCHEME = "hf://"
_ADDRESS = rf"{_SCHEME}(?P<repository>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?(?:/(?P<file>.*))?"


def local_path(name: StrPath) -> StrPath:
    """A path as it is, or the cached download of `hf://owner/name[@revision][/file]`."""
    if not (isinstance(name, str) and name.startswith(_SCHEME)):
        return name
    address = re.fullmatch(_ADDRESS, name)
    if not address or ".." in name:
        raise ModelFileError(f"{name} is not a Hub address. Write hf://owner/name or hf://owner/name/file.")
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError as error:
        raise ModelFileError(
            f"Loading {name} needs the Hub's client: pip install huggingface-hub."
        ) from error

    file = address["file"] or DEFAULT_FILE
    try:
        return hf_hub_download(address["repository"], file, revision=address["revision"])
    except (errors.EntryNotFoundError, errors.HFValidationError, OSError) as error:
        raise ModelFileError(
            f"Cannot get {file} from {address['repository']}: the Hub is out of reach or does not have it. "
            "Check the address and, for a private model, run `hf auth login`."
        ) from error

"""Downloads that failed, or that brought the wrong bytes."""

from __future__ import absolute_import, division, print_function

from .signs import Kind, Sign, header_missing

# CMake reports a failed transfer as a mismatch, and only the status tells them apart.
_TRANSFER_FAILED = r".*status: \[[1-9]"

KINDS = [
    Kind(
        "checksum_mismatch",
        "A download is not the file that was pinned. Set build_mirror to a source with the original bytes; change a "
        "checksum only when you know why it differs.",
        [
            Sign("checksum was", line=r"but wanted"),
            "do not match the hashes",
            "hash sum mismatch",
            "checksum mismatch",
            "computed checksum did not match",
            Sign("did not match", line=r"the checksum for"),
            Sign("but need sha256", line=r"has sha256"),
            Sign("does not match expected", line=r"sha-?(?:1|256|512)|md5|checksum"),
            Sign("does not match expected value", before=".", given="cmake gave up"),
            Sign("hash mismatch", line=r"^cmake error(?!%s)" % _TRANSFER_FAILED),
            Sign("hash mismatch", line=r"^cmake warning", in_warning=True, weak=True),
            Sign("expected sha256", line=r"^expected", before="."),
        ],
        explains=["download_failed"],
    ),
    Kind(
        "download_failed",
        "Check the host's network and proxy and run again, or set build_mirror to a place that has the file.",
        [
            "error downloading",
            "error cloning repository",
            "could not download",
            "failed to download",
            "ssl peer shut down incorrectly",
            "sslhandshakeexception",
            "unknownhostexception",
            "pkix path",
            "all mirrors are down",
            "could not resolve host",
            "unable to resolve host address",
            "unable to establish ssl connection",
            "certificate verify failed",
            "certificate verification failed",
            "the requested url returned error",
            "readtimeouterror",
            "max retries exceeded with url",
            Sign("unable to access", line=r"fatal: unable to access 'http"),
            Sign("failed to fetch", line=r"https?:"),
            Sign("curl", line=r"^curl: \((?:5|6|7|18|22|28|35|52|56|60)\)"),
            Sign("http error", line=r"http error [45]\d\d"),
            Sign("no such package", line=r"timed out|connection re(?:set|fused)|unknown host|get returned"),
            "each download failed",
            Sign("downloading", line=r"error: downloading '"),
            Sign("hash mismatch", line=_TRANSFER_FAILED),
            Sign("download", line=r"^cmake error.*(?:download failed|file download cannot)"),
            "failed to clone",
            "failed to checkout tag",
            "could not read from remote repository",
            Sign(
                "fatal",
                line=r"^fatal: (?:clone of|early eof|unable to connect to|repository .* not found|.*not our ref)",
            ),
            Sign("fetched in submodule path", line=r"did not contain"),
            "urlopen error",
            Sign("after connection broken by", given="pip gave up", in_warning=True, line=r"total=0"),
            Sign("could not fetch url", given="pip gave up"),
            # OpenCV's downloader only warns, and the compile that needs the file fails much later.
            Sign("download failed", line=r"^cmake warning", in_warning=True, weak=True),
            header_missing(r"(?:boostdesc|vgg_generated)_\w+\.i"),
        ],
        explains=["python_package_unavailable"],
    ),
]

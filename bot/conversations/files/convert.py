"""A program: it reads a PDF or an image, and prints as JSON what a model can be shown of it.

A small file can take any amount of time and memory to unpack, so this is a process of its own, which can be ended.
"""

import base64
import io
import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

PDF, IMAGE = "pdf", "image"
MAX_MEMORY_BYTES = 1_000_000_000
MAX_PAGES = 50
MAX_CHARS = 100_000  # more than is ever shown
MAX_MEGAPIXELS = 80
MAX_EDGE = 2_576  # pixels; the model API shrinks larger images itself, and refuses those over 8,000
MAX_IMAGE_BYTES = 1_000_000  # it takes 5 MB of base64, but a run stores its images while it works
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def text_of_pdf(content: bytes) -> dict[str, str]:
    import pypdf

    reader = pypdf.PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):  # many are locked only against changes, and open for anyone
        return {"problem": "it is encrypted with a password"}
    pages: list[str] = []
    for page in reader.pages[:MAX_PAGES]:
        pages.append(page.extract_text().strip())
        if sum(map(len, pages)) > MAX_CHARS:
            break
    if not any(pages):
        return {"problem": "it has no text, so it may be a scan; a screenshot of a page can be read"}
    total = len(reader.pages)
    head = [f"(Only the first {len(pages)} of its {total} pages were read.)"] if len(pages) < total else []
    numbered = (f"[Page {number} of {total}]\n{text or '(no text)'}" for number, text in enumerate(pages, 1))
    return {"text": "\n\n".join([*head, *numbered])[:MAX_CHARS]}


def image_for_model(content: bytes) -> dict[str, str]:
    """As it is, if it is small, still and upright."""
    from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = None  # in favour of the limit below
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError:
        return {"problem": "it is not a PNG, JPEG, GIF or WebP image"}
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        return {"problem": f"it has more than {MAX_MEGAPIXELS} megapixels"}
    is_small = len(content) <= MAX_IMAGE_BYTES and max(image.size) <= MAX_EDGE
    is_plain = not getattr(image, "is_animated", False) and image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if is_small and is_plain and image.format in FORMATS:
        image.load()
        return {"media_type": Image.MIME[image.format], "image": base64.b64encode(content).decode()}
    image.thumbnail((MAX_EDGE, MAX_EDGE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    while True:
        flat.save(written := io.BytesIO(), "JPEG", quality=85)
        if written.tell() <= MAX_IMAGE_BYTES:
            return {"media_type": "image/jpeg", "image": base64.b64encode(written.getvalue()).decode()}
        flat.thumbnail((max(flat.size) * 3 // 4,) * 2)


def main(kind: str, path: str) -> None:
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        result = (text_of_pdf if kind == PDF else image_for_model)(Path(path).read_bytes())
    except MemoryError:
        result = {"problem": "it takes too much memory to read"}
    except ImportError as error:
        result = {"problem": f"the package {error.name} is not installed"}
    except Exception as error:  # a damaged file can break these libraries anywhere
        result = {"problem": f"it is damaged, or not what its name says ({type(error).__name__})"}
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])

import io
import unicodedata

from spacy_deci.util.terminal import NeutralizingWriter, neutralize_controls, print_message

DIRECTION_CLASSES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def test_every_control_and_directional_override_is_replaced():
    characters = "".join(
        character
        for character in map(chr, range(0x10000))
        if unicodedata.category(character) in ("Cc", "Cs")
        or unicodedata.bidirectional(character) in DIRECTION_CLASSES
    )
    assert neutralize_controls(characters).replace("\ufffd", "") == "\t\n"


def test_ordinary_text_is_unchanged():
    text = "Café שלום 👩\u200d🔧\r\n\tend"
    assert neutralize_controls(text) == text


def test_message_is_neutralized(capsys):
    print_message("warning", "a\x1b[2J\u202eb")
    assert capsys.readouterr().err == "Warning: a\ufffd[2J\ufffdb\n"


def test_writer_neutralizes_character_split_between_writes():
    file = io.BytesIO()
    NeutralizingWriter(file).writelines(bytes([byte]) for byte in "é\u202e".encode())
    assert file.getvalue().decode() == "é\ufffd"

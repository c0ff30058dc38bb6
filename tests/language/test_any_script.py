"""Text of any script, through every language and both kinds of dictionary."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sensetally
from sensetally.corpus.stream import TextCorpus
from sensetally.errors import InputError
from sensetally.inventory.inventory import open_inventory
from sensetally.language.registry import find_word, open_language
from sensetally.methods.topics.context_words import Documents
from sensetally.usages.matcher import Matcher
from sensetally.usages.sentences import split

WORDS = ["bank", "hot dog", "café", "banca", "kapal", "船", "किताब", "ёлка", "كِتَاب", "น้ำ"]
AWKWARD = "\u0301\u093f\u094d\u0e49\ufe0f\u200b\u200c\u200d\u2060\ufeff\xad\xa0\u3000\x1c\x85\0"
PIECES = [*WORDS, *AWKWARD, *" \n\t_-'’.。<>&¹İßﬁ𑀓𑀸👩", "- ", "in'", "http://", "<b>", "di", "nya"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@pytest.fixture(scope="module", params=["table", "wordnet"])
def any_dictionary(request, tmp_path_factory):
    """It names no language, so that it serves them all."""
    folder = tmp_path_factory.mktemp("any")
    if request.param == "table":
        rows = "".join(f"{word},n,a thing\n{word},n,an act\n" for word in WORDS)
        (folder / "d.csv").write_text(f"lemma,pos,gloss\n{rows}")
        return lambda code: folder / "d.csv"

    def wordnet(code):
        entries = "".join(
            f'<LexicalEntry id="w{n}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
            f'<Form writtenForm="{word}x"/><Sense id="w{n}-1" synset="s"/></LexicalEntry>'
            for n, word in enumerate(WORDS)
        )
        (folder / f"{code}.xml").write_text(
            '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
            '"http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n<LexicalResource>'
            f'<Lexicon id="t" label="T" language="{code}" email="e" license="l" version="1">'
            f'{entries}<Synset id="s" ili="" partOfSpeech="n"><Definition>a thing</Definition>'
            "</Synset></Lexicon></LexicalResource>"
        )
        return folder / f"{code}.xml"

    return wordnet


@pytest.mark.parametrize("code", ["en", "ja", "zh", "id", "it", "tr", "th", "qaa"])
def test_any_text_is_split_and_matched_with_true_spans(code, any_dictionary):
    inventory = open_inventory(any_dictionary(code))
    language = open_language(code, inventory)
    matcher = Matcher(inventory, language, high_recall=True, names=True)

    @given(texts)
    @example("a \u0301 b \u094d \xad")
    def check(text):
        for chunk in TextCorpus(text, may_be_empty=True).chunks(10**6):
            found = split(chunk, language)
            assert "".join("".join(found.texts).split()) == "".join(text.split())
            for one in found.sentences:
                assert text[one.offset : one.offset + len(one.text)].split() == one.text.split()
            matches = matcher.match(found.texts)
            for row, start, end in matches.spans(matches.readings).T:
                assert 0 <= start < end <= len(found.texts[row])
        forms, starts, ends = language.tokens(text)
        assert all(forms) and all(starts < ends) and all(ends[:-1] <= starts[1:])
        covered = {at for start, end in zip(starts, ends, strict=True) for at in range(start, end)}
        assert all(at in covered for at, letter in enumerate(text) if letter.isalpha())
        assert all(Documents(language, []).words(text))
        assert find_word(language, "bank", f"{text} . bank")

    check()


def test_any_text_is_tagged(any_dictionary):
    inventory = any_dictionary("en")

    @settings(max_examples=15)
    @given(texts)
    @example("हिन्दी \u0301")
    def check(text):
        opening = "She said that she had been to the bank with all of them. " * 3
        tagged = sensetally.tag_text(
            [opening] * 4 + [f"The bank shut. {text}"], inventory=inventory
        )
        assert sum(one.context[one.start : one.end] == "bank" for one in tagged) >= 12

    check()


@pytest.mark.parametrize("word", ["किताब", "كِتَاب", "தமிழ்", "น้ำ", "می\u200cروم", "𑀓𑀸𑀮", "ё\u0301ж"])
@pytest.mark.parametrize("code", ["en", "it", "id"])
def test_a_word_of_any_script_is_one_token(code, word):
    language = open_language(code, open_inventory("none"))
    assert language.tokens(f"({word}) {word}.").forms == ["(", word, ")", word, "."]
    assert language.parts(word) == [word] and set(language.spellings(word)) == {word}


def test_half_a_character_is_named(dictionary):
    with pytest.raises(InputError, match=r"Text 2 has '\\ud83d'"):
        sensetally.tag_text(["A bank.", "A bank \ud83d."], inventory=dictionary)

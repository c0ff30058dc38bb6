import pytest

import sensetally


def found(text, **options):
    return {
        (f"{one.lemma}.{one.pos}", one.context[one.start : one.end])
        for one in sensetally.tag_text(text, **options)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The boss smelled gas.", "boss.n=boss, smell.v=smelled, gas.n=gas"),
        (
            "Two passers-by bought hot dogs.",
            "passer-by.n=passers-by, buy.v=bought, hot_dog.n=hot dogs",
        ),
        ("George Bush trimmed a bush.", "trim.v=trimmed, bush.n=bush"),
        ("They are in it.", "be.v=are"),
        ("It must, for them.", ""),
        (
            "She found the bigger mice quickly.",
            "find.v=found, big.a=bigger, mouse.n=mice, quickly.r=quickly",
        ),
        ("They will found a cafe\u0301.", "found.v=found, cafe.n=cafe\u0301"),
        ("He hit the bull’s eye.", "hit.v=hit, bull's_eye.n=bull’s eye"),
        ("I don't like the dog's collar.", "like.v=like, dog.n=dog, collar.n=collar"),
        ("Satellites orbit the Earth.", "satellite.n=Satellites, orbit.v=orbit, earth.n=Earth"),
        ("She found two glasses.", "find.v=found, glass.n=glasses"),
        pytest.param(
            "She broke her glasses.",
            "break.v=broke, glasses.n=glasses",
            marks=pytest.mark.xfail(strict=True, reason="the small model takes it for a plural"),
        ),
        ("The choir was singing.", "choir.n=choir, sing.v=singing"),
        ("Dry leaves fell.", "dry.a=Dry, leaf.n=leaves, fall.v=fell"),
        ("The Crane Flew Over The Marsh.", "crane.n=Crane, fly.v=Flew, marsh.n=Marsh"),
        ("The soup is cold.", "soup.n=soup, be.v=is, cold.a=cold"),
        ("He went to the shop.", "go.v=went, shop.n=shop"),
        ("They live in a village.", "live.v=live, village.n=village"),
        ("Please pick it up.", "pick_up.v=pick it up"),
        ("They called the wedding off.", "call_off.v=called the wedding off, wedding.n=wedding"),
        ("She made up her mind.", "make_up_one's_mind.v=made up her mind"),
    ],
)
def test_the_usages_of_a_sentence(text, expected):
    assert found(text) == {tuple(pair.split("=")) for pair in expected.split(", ") if pair}


def test_spans_count_code_points():
    bank = sensetally.tag_text("🎣 We sat on the bank.")[-1]
    assert (bank.lemma, bank.start, bank.end) == ("bank", 16, 20)


def test_names_count_when_asked_for():
    assert ("paris.n", "Paris") not in found("We flew to Paris.")
    assert ("paris.n", "Paris") in found("We flew to Paris.", names=True)


def test_a_small_dictionary_gets_irregular_forms_right(dictionary):
    assert found("She found two mice.", inventory=dictionary) == {("mouse.n", "mice")}


def test_a_slot_takes_any_words_and_no_word_counts_twice(write):
    rows = "take sth into account,v,to consider\ntake,v,to carry\naccount,n,a record\nage,n,years"
    path = write("d.csv", f"lemma,pos,gloss\n{rows}")
    for text in ("We took her age into account.", "We took into account her age."):
        assert {lemma for lemma, _ in found(text, inventory=path)} == {
            "take_sth_into_account.v",
            "age.n",
        }


@pytest.mark.parametrize(
    ("lang", "words", "text", "expected"),
    [
        (
            "de",
            "anrufen rufen",
            "Ich rufe dich morgen früh an.",
            "anrufen.v=rufe dich morgen früh an",
        ),
        ("de", "anrufen rufen", "Die Kinder rufen an der Tür nach ihm.", "rufen.v=rufen"),
        ("nl", "opbellen bellen", "Hij vergat haar op te bellen.", "opbellen.v=op te bellen"),
        ("es", "lavarse", "Ella lava los platos.", ""),
        ("es", "lavarse", "Ella se lava cada mañana.", "lavarse.v=lava"),
    ],
)
def test_particles_and_pronouns_in_other_languages(lang, words, text, expected, write):
    path = write(
        "d.csv", "lemma,pos,gloss\n" + "".join(f"{word},v,{word}\n" for word in words.split())
    )
    assert found(text, inventory=path, lang=lang) == {tuple(expected.split("="))} - {("",)}


def test_words_inside_expressions_are_told_apart(dictionary):
    texts = [f"We ate {n} hot dogs with mustard, and our dog barked." for n in range(2, 6)]
    tally = sensetally.learn_text(texts, inventory=dictionary)
    assert (tally["dog.n"].count, tally["hot_dog.n"].count) == (4, 4)
    assert list(sensetally.show(tally, "dog.n").expressions.values()) == [{"hot_dog.n": 4}]


def test_a_treebanks_copula_is_a_verb(write):
    rows = ["It it PRON _ _ 3 nsubj", "is be AUX _ _ 3 cop", "ours ours PRON _ _ 0 root"]
    lines = (f"{n} {row} _ _\n".replace(" ", "\t") for n, row in enumerate(rows, 1))
    assert list(sensetally.learn(write("a.conllu", "".join(lines)))) == ["be.v"]


def test_the_two_multiword_rules_of_the_thesis(dictionary):
    whole, split = "Dustin was thrown to the lions.", "We threw Dustin to the lions."
    lemma = "throw_to_the_lions.v"
    assert found(whole, inventory=dictionary) == {(lemma, "thrown to the lions")}
    assert found(split, inventory=dictionary) == set()
    broad = {"inventory": dictionary, "multiwords": "broad"}
    assert found(split, **broad) == {(lemma, "threw Dustin to the lions")}
    assert found("We threw our dear old friend to the lions.", **broad) == set()


def test_an_expression_does_not_cross_sentences(dictionary):
    assert found(["It was hot", "Dogs barked."], inventory=dictionary) == {("dog.n", "Dogs")}


def test_a_target_far_into_a_sentence_is_read_in_its_own_window(dictionary):
    before = "the firm paid its loans and its taxes and " * 34
    text = f"{before}then {'we paddled down the muddy river past reeds and ' * 8}sat on the bank."
    [bank] = sensetally.tag_text(text, inventory=dictionary)
    assert (bank.sense, bank.context[bank.start : bank.end]) == ("river", "bank")


def test_the_tags_of_a_corpus_are_trusted(dictionary, write):
    words = [
        ("The", "DT", "the"),
        ("bank", "VV", "bank"),
        ("sells", "VVZ", "sell"),
        ("hot", "JJ", "hot"),
        ("dogs", "NNS", "dog"),
    ]
    path = write("a.vert", "".join("\t".join(word) + "\n" for word in words))
    assert list(sensetally.learn(path, inventory=dictionary)) == ["bank.v", "hot_dog.n"]
    assert [one.lemma for one in sensetally.tag(path, inventory=dictionary)] == ["bank", "hot_dog"]

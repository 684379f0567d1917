import io
import json

import pytest

# What the tiny models learn by heart, by source and target.
LESSONS = {
    ("en", "bg"): {"They lie.": "Те лъжат.", "We pay.": "Ние плащаме."},
    ("en", "de"): {"They lie.": "Sie lügen.", "We pay.": "Wir zahlen."},
}
SIZES = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "max_position_embeddings": 128,
    "scale_embedding": True,
    "init_std": 0.15,
    "dropout": 0.0,
    "encoder_layerdrop": 0.0,
    "decoder_layerdrop": 0.0,
}
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
TEXTS = [text for lesson in LESSONS.values() for pair in lesson.items() for text in pair]
LETTERS = sorted(set("".join(TEXTS).replace(" ", "▁")))


def numbered(tokens):
    return {token: number for number, token in enumerate(tokens)}


def sentencepiece_files(folder, tokens):
    from sentencepiece import SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS), model_writer=model, model_type="char", character_coverage=1, minloglevel=2
    )
    (folder / "pieces.model").write_bytes(model.getvalue())
    (folder / "vocab.json").write_text(json.dumps(numbered(tokens)))
    return str(folder / "pieces.model"), str(folder / "vocab.json")


def m2m100(folder):
    import transformers

    pieces, vocabulary = sentencepiece_files(folder, SPECIAL + LETTERS)
    tokenizer = transformers.M2M100Tokenizer(vocabulary, pieces)
    size = tokenizer.vocab_size + len(tokenizer.lang_code_to_id) + tokenizer.num_madeup_words

    def example(text, translation, source, target):
        tokenizer.src_lang, tokenizer.tgt_lang = source, target
        return tokenizer(text, text_target=translation)

    return tokenizer, transformers.M2M100Config(vocab_size=size, **SIZES), example


def nllb(folder):
    import transformers

    tokenizer = transformers.NllbTokenizer(vocab=numbered(SPECIAL + LETTERS), merges=[])
    codes = {"en": "eng_Latn", "bg": "bul_Cyrl", "de": "deu_Latn"}

    def example(text, translation, source, target):
        tokenizer.src_lang, tokenizer.tgt_lang = codes[source], codes[target]
        return tokenizer(text, text_target=translation)

    return tokenizer, transformers.M2M100Config(vocab_size=len(tokenizer), **SIZES), example


def marian(folder):
    import transformers

    codes = {"bg": ">>bul<<", "de": ">>deu<<"}
    tokens = ["</s>", "<unk>", ">>bul_Latn<<", *codes.values(), *LETTERS, "<pad>"]
    pieces, vocabulary = sentencepiece_files(folder, tokens)
    tokenizer = transformers.MarianTokenizer(pieces, pieces, vocabulary, source_lang="eng", target_lang="mul")
    pad = len(tokens) - 1
    config = transformers.MarianConfig(
        vocab_size=len(tokens), pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **SIZES
    )
    return (
        tokenizer,
        config,
        lambda text, translation, _, target: tokenizer(codes[target] + text, text_target=translation),
    )


def madlad(folder):
    import transformers

    tokens = ["<pad>", "</s>", "<unk>", "<2bg>", "<2de>", *LETTERS]
    tokenizer = transformers.T5Tokenizer(vocab=[(token, -1.0) for token in tokens], extra_ids=0)
    config = transformers.T5Config(
        vocab_size=len(tokens),
        d_model=32,
        d_kv=16,
        d_ff=32,
        num_layers=1,
        num_heads=2,
        dropout_rate=0.0,
        decoder_start_token_id=0,
    )
    return (
        tokenizer,
        config,
        lambda text, translation, _, target: tokenizer(f"<2{target}> {text}", text_target=translation),
    )


def teach(build, folder):
    """The examples are framed by the family's own tokenizer, so the model answers only if ours frames them alike."""
    import torch
    import transformers

    tokenizer, config, example = build(folder)
    rows = [example(*pair, *languages) for languages, lesson in LESSONS.items() for pair in lesson.items()]
    batch = transformers.DataCollatorForSeq2Seq(tokenizer)(rows)
    given = int(config.model_type == "m2m_100")  # Its first token names the target, and cannot be learnt.
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005)
    for _ in range(500):
        loss = torch.nn.functional.cross_entropy(model(**batch).logits.mT[..., given:], batch["labels"][:, given:])
        if loss < 0.02:
            break
        optimiser.zero_grad()
        loss.backward()
        if build is marian:  # Real Marian models start decoding from a zero vector.
            model.get_input_embeddings().weight.grad[config.pad_token_id] = 0
        optimiser.step()
    assert loss < 0.02, "the tiny model did not learn its lessons"
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_translator(tmp_path_factory):
    """Gives the folder of a tiny model of a family, with that family's real architecture and tokenizer."""
    builders, folders = {build.__name__: build for build in (m2m100, nllb, marian, madlad)}, {}

    def folder_of(family):
        if family not in folders:
            folders[family] = teach(builders[family], tmp_path_factory.mktemp(family))
        return folders[family]

    return folder_of

"""Real architectures with random weights, small enough to train in a moment. No downloads."""

from functools import cache
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    GenerationConfig,
    PreTrainedTokenizerFast,
)

_TEXT = Path(__file__).parents[2] / "data" / "sample" / "source" / "omcs-sentences-more.txt"
_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "head_dim": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "max_position_embeddings": 512,
    # Larger than usual, so that the outputs depend clearly on the inputs.
    "initializer_range": 0.2,
}
# Longer than the loaders' trial texts, and shorter than the tests'.
WINDOW = 20
MIXED = {"sliding_window": WINDOW, "layer_types": ["sliding_attention", "full_attention"]}
WORKING = {
    "gpt2": {},
    "llama": {},
    "granite": {"logits_scaling": 8.0},
    "cohere": {"logit_scale": 0.0625},
    "cohere2": MIXED,
    "gemma2": {"final_logit_softcapping": 2.0, "attn_logit_softcapping": 1.0, **MIXED},
    "gemma3_text": MIXED,
    "mistral": {"sliding_window": WINDOW},
    "mixtral": {"num_local_experts": 2},
    "phi3": {"sliding_window": WINDOW},
    "qwen2": {"use_sliding_window": True, **MIXED},
    "qwen3": {},
    "gpt_neox": {},
    "olmo2": {},
}


@cache
def _trained_tokenizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1000,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([_TEXT.read_text("utf-8")], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer.to_str()


def tokenizer(**special_tokens):
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_trained_tokenizer()),
        model_max_length=500,
        **{"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", **special_tokens},
    )


def generator(folder, family="gpt2", words=None, **settings):
    return _saved(folder, AutoModelForCausalLM, family, words or tokenizer(), settings)


def speaker(folder):
    """A generator that an eighth of all tokens stop, so that its replies end by themselves."""
    generator(folder, "llama", max_position_embeddings=4096)
    GenerationConfig(eos_token_id=[2, *range(3, 1000, 8)]).save_pretrained(folder)
    return str(folder)


def encoder(folder, family="bert", **settings):
    return _saved(folder, AutoModel, family, tokenizer(), settings)


def cross_encoder(folder, family="roberta", **settings):
    settings = {"num_labels": 1, **settings}
    return _saved(folder, AutoModelForSequenceClassification, family, tokenizer(), settings)


def _saved(folder, auto_class, family, words, settings):
    usual = AutoConfig.for_model(family)
    sizes = {name: size for name, size in _SIZES.items() if hasattr(usual, name)}
    ids = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "vocab_size": len(words)}
    torch.manual_seed(0)
    auto_class.from_config(AutoConfig.for_model(family, **sizes | ids | settings)).save_pretrained(
        folder
    )
    words.save_pretrained(folder)
    return str(folder)

"""A pretrained BERT-family model as an encoder."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from adagate.errors import AdagateError
from adagate.nn.encoders import Encoder
from adagate.nn.int8 import Int8Linear
from adagate.nn.sequences import Context, Sequences
from adagate.text import hub

_BLOCK_STATES = 5_000_000  # tokens by layers by width


class Transformer(Encoder):
    """Reads vectors from the network's own word table, which is cut to size and updated sparsely."""

    def __init__(self, *, source: str) -> None:
        import tokenizers
        import transformers

        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        hub.fetch(source, "config.json")
        # On a CPU, the fused attention's gradient is several times slower than the plain one's.
        self.model = transformers.AutoModel.from_pretrained(
            source, dtype=torch.float32, attn_implementation="eager", use_safetensors=True
        )
        tokenizer = tokenizers.Tokenizer.from_file(str(hub.fetch(source, "tokenizer.json")))
        tokenizer.no_padding()
        markers = tokenizer.encode("").ids
        if len(markers) != 2 or self.model.config.is_encoder_decoder:
            raise AdagateError(
                f"{source} is not a BERT-family encoder. Choose one such as bert-base-uncased."
            )

        self.markers = nn.Parameter(self.model.get_input_embeddings().weight[markers].detach().clone())
        self.model.set_input_embeddings(None)
        self.model.pooler = None
        self.train()  # it loads with its dropout off
        self.size = self.model.config.hidden_size
        self.block_tokens = _BLOCK_STATES // (self.size * self.model.config.num_hidden_layers)

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        opening, closing = self.markers
        mask = F.pad(sequences.mask.long(), (2, 0), value=1)
        is_closing = mask - F.pad(mask[:, 1:], (0, 1))
        words = F.pad(sequences.vectors(), (0, 0, 0, 1))
        vectors = (
            torch.cat([opening.expand(words.shape[0], 1, -1), words], 1) + is_closing[..., None] * closing
        )
        states: Tensor = self.model(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        return states[:, 1:-1]

    def quantize(self, rows: Tensor) -> None:
        for name, module in list(self.model.named_modules()):
            if type(module) is nn.Linear:
                self.model.set_submodule(name, Int8Linear(module))

"""A DeBERTa-v3 classifier's forward pass for one unpadded pair, with no work that is thrown away.

It uses the loaded model's own layers and gives its logits. Relative positions are projected once,
only those that the pair spans are attended to, and the last layer computes only the first token.
Beside the logits it gives the features that `PairClassifier.features` describes.
"""

import math
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import build_relative_position

from grounding.models.pairs import inner_layers


class LeanDeberta(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, config, encoder = model, model.config, model.deberta.encoder
        self.heads, span = config.num_attention_heads, config.position_buckets
        # Half the file is this table, and the checkpoints hold it in fp16 anyway.
        self.words = torch.nn.Embedding.from_pretrained(model.get_input_embeddings().weight.half())
        self.scale = 1 / math.sqrt(3 * config.hidden_size / self.heads)  # three scores are added
        longest = torch.empty(config.max_position_embeddings, 1)
        distances = build_relative_position(longest, longest, span, encoder.max_relative_positions)
        self.buckets = (distances[0] + span).clamp(0, 2 * span - 1)
        with torch.no_grad():
            positions = encoder.get_rel_embedding()
            self.projected = [
                tuple(
                    self._by_head(project(positions)).contiguous()
                    for project in (layer.attention.self.key_proj, layer.attention.self.query_proj)
                )
                for layer in encoder.layer
            ]

    def _by_head(self, rows: Any) -> Any:
        return rows.unflatten(1, (self.heads, -1)).transpose(0, 1)

    def forward(self, input_ids: Any) -> Any:
        deberta, length = self.model.deberta, input_ids.shape[1]
        states = deberta.embeddings.LayerNorm(self.words(input_ids[0]).float())
        buckets = self.buckets[:length, :length]
        first, end = buckets.min(), buckets.max() + 1
        places = (buckets - first).expand(self.heads, -1, -1)
        means = []
        for layer, (as_keys, as_queries) in zip(deberta.encoder.layer, self.projected, strict=True):
            asking, attention = states, layer.attention.self
            means.append(states.mean(0, keepdim=True))
            if layer is deberta.encoder.layer[-1]:
                asking, places = states[:1], places[:, :1]
            queries = self._by_head(attention.query_proj(asking))
            keys = self._by_head(attention.key_proj(states))
            scores = (
                queries @ keys.transpose(1, 2)
                + (queries @ as_keys[:, first:end].transpose(1, 2)).gather(2, places)
                + (as_queries[:, first:end] @ keys.transpose(1, 2)).gather(1, places)
            )
            mixed = (scores * self.scale).softmax(2) @ self._by_head(attention.value_proj(states))
            states = layer.attention.output(mixed.transpose(0, 1).flatten(1), asking)[None]
            states = layer.output(layer.intermediate(states), states)[0]
        inner = torch.stack(means[inner_layers(len(means))]).mean(0)
        features = torch.cat([states, means[-1], inner], 1)
        return self.model.classifier(self.model.pooler(states[None])), features

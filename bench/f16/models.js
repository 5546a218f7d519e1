// Runs the two models in onnxruntime-web, in a page or in Node.

export const FILES = {
  f32: 'minilm/onnx/model.onnx',
  f16: 'minilm/onnx/model_fp16.onnx',
  q4: 'smollm/onnx/model_q4.onnx',
  q4f16: 'smollm/onnx/model_q4f16.onnx',
};

const row = (ort, values) =>
  new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

/** MiniLM's embedding of some tokens: the mean of their last states. */
export async function embed(ort, session, tokens) {
  const { last_hidden_state: states } = await session.run({
    input_ids: row(ort, tokens),
    attention_mask: row(
      ort,
      tokens.map(() => 1),
    ),
    token_type_ids: row(
      ort,
      tokens.map(() => 0),
    ),
  });
  const mean = Array(states.dims[2]).fill(0);
  for (const [index, value] of states.data.entries())
    mean[index % mean.length] += value / tokens.length;
  return mean;
}

/** The `count` tokens that the language model finds likeliest after `prompt`, one by one. */
export async function decode(ort, session, prompt, count) {
  const past = {};
  for (const { name, type, shape } of session.inputMetadata.filter((it) =>
    it.name.startsWith('past'),
  )) {
    past[name] = new ort.Tensor(type, type === 'float16' ? new Uint16Array() : [], [
      1,
      shape[1],
      0,
      shape[3],
    ]);
  }
  const tokens = [...prompt];
  for (let seen = 0; tokens.length < prompt.length + count; seen = tokens.length - 1) {
    const outputs = await session.run({
      input_ids: row(ort, tokens.slice(seen)),
      position_ids: row(ort, [...tokens.keys()].slice(seen)),
      attention_mask: row(
        ort,
        tokens.map(() => 1),
      ),
      ...past,
    });
    for (const name in past) past[name] = outputs[name.replace('past_key_values', 'present')];
    const scores = outputs.logits.data.slice(-outputs.logits.dims[2]);
    tokens.push(scores.indexOf(scores.reduce((a, b) => Math.max(a, b))));
  }
  return tokens.slice(prompt.length);
}

/** `task` is a `model` of `FILES`, its `tokens`, and for the language model a `count`. */
export const perform = (ort, session, { tokens, count }) =>
  count ? decode(ort, session, tokens, count) : embed(ort, session, tokens);

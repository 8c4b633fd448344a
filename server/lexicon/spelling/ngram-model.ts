export const ROOT = 0;

/** What the model remembers of the tokens so far: the node of an n-gram. */
export type History = number;

/** How likely each token is after those before it in a word. Each n-gram is a node of a tree, numbered level by level. */
export interface NgramModel {
  /** The n-grams that continue node `n` are `firstChild[n]` up to `firstChild[n + 1]`, in the order of their tokens. */
  firstChild: Int32Array;
  token: Uint16Array;
  /** The same n-gram without its first token. */
  shorter: Int32Array;
  probability: Float32Array;
  /** The share left for tokens that never followed this n-gram. */
  backOff: Float32Array;
}

export function after(model: NgramModel, history: History, token: number): { history: History; probability: number } {
  for (let node = history, share = 1; ; node = model.shorter[node]!) {
    const found = childOf(model, node, token);
    if (found !== ROOT || node === ROOT) return { history: found, probability: share * model.probability[found]! };
    share *= model.backOff[node]!;
  }
}

function childOf({ firstChild, token: tokens }: NgramModel, node: number, token: number): number {
  for (let low = firstChild[node]!, high = firstChild[node + 1]!; low < high;) {
    const middle = (low + high) >> 1;
    if (tokens[middle] === token) return middle;
    if (tokens[middle]! < token) low = middle + 1;
    else high = middle;
  }
  return ROOT;
}

// Runs a word model's decoder. Axes: B = stories still being written, M = most items in one, V = vocabulary size.
import { decode, logitsReadout, topCandidates } from '@graphd/hierarchical-rnn';
import type { Candidates, DecodeOptions, DecodeRequest, DecodeStep, Draft, Sampling } from '@graphd/hierarchical-rnn';
import { takeRows } from '@graphd/nn';
import * as tf from '@tensorflow/tfjs-core';
import type { CopyAttention } from '../network/attention';
import { INFERENCE } from '../network/pass';
import { layOut, type Recall } from '../network/recall';
import { startRecall, type Setting, type WordModel } from '../network/word-model';

/** A readout that remembers each word as it is read, and mixes the vocabulary's softmax with copying. */
class CopyingReadout {
  private readonly first: Recall[];
  private readonly recalls = new WeakMap<Draft, Recall>();
  memory: tf.Tensor2D;

  constructor(
    private readonly model: WordModel,
    private readonly attention: CopyAttention,
    setting: Setting,
  ) {
    const { recalls, memory } = startRecall(attention, setting);
    this.first = recalls;
    this.memory = memory;
  }

  readonly read = async (states: tf.Tensor2D, step: DecodeStep): Promise<Candidates[]> => {
    const recalls = step.drafts.map((draft, row) => {
      const parent = step.parents[row];
      const recall = (parent ? this.recalls.get(parent)! : this.first[draft.document]).fork();
      this.recalls.set(draft, recall);
      return recall;
    });
    if (step.position === 0) this.beginSentences(recalls);
    else this.remember(recalls, step.inputs, states);

    const layout = layOut(
      recalls,
      recalls.map(({ flags }) => [flags]),
    );
    const width = layout.shape[2];
    const { vocabularySize } = this.model.options;
    const cells = new Int32Array(recalls.length * width).fill(-1);
    recalls.forEach(({ words }, row) =>
      words.forEach((word, item) => {
        if (word < vocabularySize) cells[row * width + item] = row * vocabularySize + word;
      }),
    );
    const tensors = tf.tidy(() => {
      const { features, pointer } = this.attention.attend(states, this.memory, layout, INFERENCE);
      const chances = tf.softmax(this.model.output.logits(features)); // [B, V]
      return { pointer, chances, itemChances: takeRows(tf.reshape(chances, [-1]), cells) };
    });
    // The best words of the mixture are all among the vocabulary's best and the items.
    const [tops, pointer, itemChances] = await Promise.all([
      topCandidates(tensors.chances, step.count),
      tensors.pointer.data(),
      tensors.itemChances.data(),
    ]).finally(() => tf.dispose(tensors));

    return recalls.map(({ words }, row) => {
      const [start, top] = [row * width, tops[row]];
      const gate = pointer[start];
      const copies = new Map<number, number>();
      for (let item = 1; item < words.length; item++) {
        copies.set(words[item], (copies.get(words[item]) ?? gate * itemChances[start + item]) + pointer[start + item]);
      }
      const [ids, scores] = [[...copies.keys()], [...copies.values()].map(Math.log)];
      for (let i = 0; i < top.ids.length; i++) {
        if (copies.has(top.ids[i])) continue;
        ids.push(top.ids[i]);
        scores.push(Math.log(gate * top.scores[i]));
      }
      return { ids, scores };
    });
  };

  /** Also frees the memory that only the drafts which lost used. */
  private beginSentences(recalls: readonly Recall[]): void {
    const rows: number[] = [];
    for (const recall of recalls) {
      recall.rows.forEach((old, item) => (recall.rows[item] = rows.push(old) - 1));
      recall.beginSentence();
    }
    const before = this.memory;
    this.memory = takeRows(before, rows);
    before.dispose();
  }

  private remember(recalls: readonly Recall[], words: readonly number[], states: tf.Tensor2D): void {
    const before = this.memory;
    recalls.forEach((recall, row) => recall.add(words[row], before.shape[0] + row));
    this.memory = tf.tidy(() => {
      const embeddings = this.model.embedder(INFERENCE)(Int32Array.from(words));
      return tf.concat([before, this.attention.storyItems.apply(embeddings, states)]);
    });
    before.dispose();
  }
}

/** `tf.tidy` for a result that holds more than tensors: it frees every tensor made in `build` that is not kept. */
function tidySetting(build: () => Setting): { setting: Setting; tensors: tf.TensorContainer } {
  let setting!: Setting;
  const tensors = tf.tidy(() => {
    setting = build();
    return [setting.encoded, setting.start, setting.conditioning];
  });
  return { setting, tensors };
}

/** Writes one document for each request, from what `build` makes. */
export async function speak(
  model: WordModel,
  build: () => Setting,
  requests: readonly DecodeRequest[],
  options: Sampling & Pick<DecodeOptions, 'maxWords' | 'firstWord' | 'drafts'>,
): Promise<number[][][]> {
  const { setting, tensors } = tidySetting(build);
  const copying = model.attention && new CopyingReadout(model, model.attention, setting);
  const readout = copying?.read ?? logitsReadout((states) => model.output.logits(model.features(states)));
  try {
    return await decode(model.decoder, requests, { ...options, ...setting, embed: model.embedder(INFERENCE), readout });
  } finally {
    tf.dispose([tensors, copying?.memory]);
  }
}

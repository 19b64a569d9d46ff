import type { Initializer, StoredTensor } from '@graphd/nn';
import { checkSettings, decodingSchema, modelConfigSchema, type Decoding, type ModelConfig } from './config';
import { encodeStory, type Example } from './data/example';
import { isContentWord } from './data/lexicon';
import type { Story } from './data/prepare';
import { diagnose, type Diagnosis } from './network/diagnose';
import { Planner } from './network/planner';
import { Writer } from './network/writer';
import { BaseModel, readModelFile, restoringInitializer, type BatchOptions } from './stored/base-model';
import { learnDescription, readDescription, type Description } from './stored/description';
import { freshInitializer } from './stored/initializers';
import { Author } from './writing/author';
import type { GeneratedStory } from './writing/present';
import type { StoryRequest } from './writing/request';

export interface CreateOptions {
  /** @defaultValue 0 */
  readonly seed?: number;
  /** A model of the same sizes to start from. Its vocabulary and graph grow to fit the new stories. */
  readonly init?: StoryModel;
  /** A short hash of each story, with no space in it, for `trainedOn`. */
  readonly hashes?: Iterable<string>;
  /** How it will be trained. A sampled softmax is slow to learn word frequencies, so it starts as with `frequencyBias`. */
  readonly softmax?: 'full' | 'sampled';
}

/** Any decoding setting that is left out is the model's own, `config.decoding`. */
export interface GenerateOptions extends Partial<Decoding>, BatchOptions {}

/** GraphD-CVAE: a planner and a writer, with the vocabulary that they share. */
export class StoryModel extends BaseModel<ModelConfig, { readonly planner?: Planner; readonly writer: Writer }> {
  private constructor(description: Description, initializer: Initializer) {
    const { config, vocabulary, slots } = description;
    const isContent = (id: number): boolean => id < vocabulary.size && isContentWord(vocabulary.token(id));
    super(description, initializer, (weights, sampler) => ({
      planner: config.keywords ? new Planner(weights.scope('planner'), config, vocabulary.size, sampler) : undefined,
      writer: new Writer(
        weights.scope('writer'),
        config,
        { vocabularySize: vocabulary.size, slots },
        sampler,
        isContent,
      ),
    }));
  }

  /** An untrained model, whose vocabulary and graph fit these training stories. */
  static async create(
    stories: readonly Story[],
    config: ModelConfig,
    options: CreateOptions = {},
  ): Promise<StoryModel> {
    const { seed = 0, init, hashes = [], softmax } = options;
    const checked = checkSettings(modelConfigSchema, config, 'model config');
    const description = learnDescription(stories, checked, hashes, init?.description);
    const initializer = init ? await init.transferTo(description, seed) : freshInitializer(description, seed, softmax);
    return new StoryModel(description, initializer);
  }

  /** A model from what `describe` gave. Without `tensors` its weights are zero, for `weights.write` to fill. */
  static restore(description: unknown, tensors?: ReadonlyMap<string, StoredTensor>): StoryModel {
    const model = new StoryModel(readDescription(description, modelConfigSchema), restoringInitializer(tensors));
    const { variables } = model.weights;
    const spare = [...(tensors?.keys() ?? [])].find((name) => !variables.has(name));
    if (spare === undefined) return model;
    model.dispose();
    throw new Error(`The model is damaged: its description has no place for the weight "${spare}".`);
  }

  /** Opens what `save` gave, from its bytes or from a URL to fetch. The file is data: nothing in it is run. */
  static async load(source: Uint8Array | URL | string): Promise<StoryModel> {
    if (!ArrayBuffer.isView(source)) {
      if (!/^(?:https?|blob|data):/.test(String(source)) && !('location' in globalThis)) {
        throw new TypeError(`Cannot fetch ${source}. Give an http(s) URL, or read the file and give its bytes.`);
      }
      const response = await fetch(source);
      if (!response.ok) throw new Error(`Could not fetch the model at ${source}: status ${response.status}.`);
      return StoryModel.load(new Uint8Array(await response.arrayBuffer()));
    }
    return StoryModel.restore(...readModelFile(source));
  }

  /** A story as `planner.loss` and `writer.loss` take it. */
  encode(story: Story): Example {
    return encodeStory(story, this.vocabulary, this.config, this.description.slots);
  }

  diagnose(examples: readonly Example[]): Promise<Diagnosis> {
    return diagnose(this.parts.writer, examples);
  }

  /** Writes a story for each title or request. Each depends on the seed, its request and its sample number alone. */
  generate(requests: readonly (string | StoryRequest)[], options: GenerateOptions = {}): Promise<GeneratedStory[]> {
    const { config, description, parts } = this;
    const rules = { schema: decodingSchema, usesGraph: config.graph };
    return this.writeInBatches(requests, options, rules, (briefs, decoding) =>
      new Author({ ...config, ...description, ...parts, decoding }).write(briefs),
    );
  }
}

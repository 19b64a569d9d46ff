// An experiment as independent cells, one for each system and seed. docs/experiments.md describes the files.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Comparison } from '@graphd/metrics';
import { checksum, writeAtomically } from '@graphd/training';
import { z } from 'zod';
import { compareOutputs } from './compare';
import { corpusChecksum, splitStories, storyLine } from './data';
import { evaluate, type Evaluation } from './evaluate';
import { loadModel } from './load';
import { ConfigError, parseSettings } from './parse';
import { findDecoder, withDecoder, type Extensions } from './plugin';
import { PRESETS } from './presets';
import { RunFolder } from './run-folder';
import { changesBetween, describeChange, makePlan, parseConfig, type Change, type Config } from './settings';
import type { Story } from './system';
import { findSystem } from './systems';
import type { TrainOptions } from './train';

const FORMAT = 1;

/** What a system may set for itself, in the place of the grid's. */
const choices = {
  preset: z.enum(PRESETS).optional(),
  config: z.record(z.string(), z.unknown()).optional(),
  decoding: z.record(z.string(), z.unknown()).optional(),
  decoder: z.string().optional(),
  scoring: z
    .strictObject({ precision: z.enum(['float32', 'int8']), batchSize: z.int().positive(), diagnose: z.int().min(0) })
    .partial()
    .optional(),
};

const entrySchema = z.strictObject({ model: z.string(), name: z.string().optional(), ...choices });

const gridSchema = z.strictObject({
  format: z.literal(FORMAT, `this graphd reads format ${FORMAT}`).optional(),
  train: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()).min(1)),
  valid: z.string().optional(),
  test: z.string().optional(),
  columns: z.string().optional(),
  limit: z.int().positive().optional(),
  systems: z
    .array(z.preprocess((value) => (typeof value === 'string' ? { model: value } : value), entrySchema))
    .min(1)
    .max(1000),
  seeds: z.array(z.int().min(0)).min(1).max(1000).default([0]),
  maxSteps: z.int().positive().optional(),
  maxMinutes: z.number().positive().optional(),
  saveEvery: z.int().positive().optional(),
  ...choices,
});

export type GridSettings = z.infer<typeof gridSchema>;

export interface Cell
  extends Omit<z.infer<typeof entrySchema>, 'config'>, Pick<GridSettings, 'maxSteps' | 'maxMinutes'> {
  /** Of its row, its run folder and its files. */
  readonly name: string;
  readonly seed: number;
  readonly config?: Config;
}

export function parseGrid(json: unknown): GridSettings {
  const settings = parseSettings(gridSchema, json);
  if (settings.valid !== undefined && settings.test === undefined) {
    throw new ConfigError('With "valid" the corpus is not split, so give "test" too.');
  }
  return settings;
}

/** Every system at the first seed, then at the next, so that a cell keeps its index when seeds are added. */
export function cellsOf({
  systems,
  seeds,
  preset = 'default',
  config,
  decoding,
  decoder,
  maxSteps,
  maxMinutes,
  scoring,
}: GridSettings): Cell[] {
  const cells = seeds.flatMap((seed) =>
    systems.map(({ name, ...entry }) => ({
      ...{ preset, decoding, decoder, maxSteps, maxMinutes, scoring, seed, ...entry },
      name: (name ?? entry.model) + (seed === 0 ? '' : `-seed${seed}`),
      config: parseConfig(entry.config ?? config),
    })),
  );
  const seen = new Set<string>();
  for (const { name } of cells) {
    if (!/^\w[\w+-]{0,99}$/.test(name))
      throw new ConfigError(`"${name}" cannot name a folder. Give a "name" of letters, digits and hyphens.`);
    // Some file systems ignore case.
    if (seen.has(name.toLowerCase()))
      throw new ConfigError(`Two cells are named "${name}". Give each its own "name" or seed.`);
    seen.add(name.toLowerCase());
  }
  return cells;
}

/** The stories in the files that the settings name. */
export interface GridData {
  readonly stories: readonly Story[];
  readonly valid?: readonly Story[];
  readonly test?: readonly Story[];
}

/** Whether weights that trained before this change can count as trained after it. */
function isContinuation({ setting, from, to }: Change): boolean {
  if (setting === 'saveEvery') return true;
  return (setting === 'maxSteps' || setting === 'maxMinutes') && Number(to ?? Infinity) > Number(from ?? Infinity);
}

/** A grid in its folder. Each cell touches its own files alone, so any number may run at once. */
export class Grid {
  readonly cells: readonly Cell[];
  private readonly train: readonly Story[];
  private readonly test: readonly Story[];
  private readonly checksums: object;

  constructor(
    readonly folder: string,
    private readonly settings: GridSettings,
    private readonly data: GridData,
    private readonly extensions: Extensions = {},
  ) {
    const split = splitStories(data.stories, data.valid);
    this.cells = cellsOf(settings);
    this.train = split.train;
    this.test = (data.test ?? split.test).slice(0, settings.limit);
    if (this.test.length === 0)
      throw new ConfigError('No story was held out to test on. Give more stories, or "test".');
    const [corpus, valid, test] = [data.stories, data.valid, this.test].map((list) => list && corpusChecksum(list));
    this.checksums = { corpus, valid, test };
  }

  /**
   * Throws for a model, a decoder or a setting that would fail only once training time had been spent, and for training
   * settings that the cell's run did not train with.
   */
  async check(cell: Cell): Promise<void> {
    const { name, model, preset = 'default', config = {}, decoding = {}, decoder } = cell;
    try {
      const system = await findSystem(model, this.extensions.systems);
      const init = system.configure({ preset, overrides: config.model ?? {} });
      if (Object.keys(decoding).length > 0) system.configure({ preset, overrides: { decoding }, init });
      if (decoder !== undefined) findDecoder(decoder, this.extensions);

      const { out, ...options } = this.trainOptions(cell);
      const plan = makePlan({ preset, init: null }, config, options, system);
      const stored = await new RunFolder(out).readRecord();
      const refused = changesBetween(stored?.plan ?? plan, plan).filter((change) => !isContinuation(change));
      if (refused.length > 0) {
        throw new Error(
          `It has begun to train, so it cannot change ${refused.map(describeChange).join(', ')}. ` +
            `Put that back, give the cell another "name", or delete ${out}.`,
        );
      }
    } catch (cause) {
      throw new ConfigError(`The cell ${name}: ${(cause as Error).message}`, { cause });
    }
  }

  /** For `trainRun`, which starts the cell's run or resumes it. `check` the cell first. */
  trainOptions({ name, model, preset, config, seed, maxSteps, maxMinutes }: Cell): TrainOptions {
    const { stories, valid } = this.data;
    const { saveEvery } = this.settings;
    const run = { out: join(this.folder, name), system: model, systems: this.extensions.systems };
    return { ...run, stories, valid, preset, config, seed, maxSteps, maxMinutes, saveEvery };
  }

  /** Writes the test stories with the cell's trained model, and saves them. The scores, saved last, finish the cell. */
  async score(cell: Cell): Promise<Evaluation> {
    const { name, seed, decoding, decoder, scoring: { diagnose, ...batching } = {} } = cell;
    const model = await loadModel(join(this.folder, name), this.extensions);
    try {
      const writer = decoder === undefined ? model : withDecoder(model, decoder, this.extensions);
      const options = { name, train: this.train, diagnose, generation: { ...decoding, ...batching, seed } };
      const { evaluation, stories } = await evaluate(writer, this.test, options);
      const written = await writeAtomically(this.fileOf(cell, 'jsonl'), [stories.map(storyLine).join('')]);
      const scores = { format: FORMAT, ...this.inputsOf(cell), written, config: model.config, evaluation };
      await writeAtomically(this.fileOf(cell, 'scores.json'), [JSON.stringify(scores, null, 2), '\n']);
      return evaluation;
    } finally {
      model.dispose();
    }
  }

  /** The texts of a cell that has finished with these very settings and stories. */
  async finished(cell: Cell): Promise<string[] | undefined> {
    try {
      const scores = JSON.parse(await readFile(this.fileOf(cell, 'scores.json'), 'utf8'));
      const lines = await readFile(this.fileOf(cell, 'jsonl'), 'utf8');
      const expected = { format: FORMAT, ...this.inputsOf(cell), written: checksum([lines]) };
      if (Object.entries(expected).some(([key, value]) => JSON.stringify(value) !== JSON.stringify(scores[key])))
        return undefined;
      return lines
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).text);
    } catch {
      return undefined; // What is missing or damaged is made again.
    }
  }

  /** Table 1 for every cell, with the floors. The first cell is the one that the others are tested against. */
  async compare(): Promise<Comparison> {
    const outputs = [];
    for (const cell of this.cells) {
      const samples = await this.finished(cell);
      if (!samples) throw new Error(`The cell ${cell.name} has not finished. Run the grid again.`);
      outputs.push({ name: cell.name, samples });
    }
    return compareOutputs(outputs, this.test, { train: this.train });
  }

  private inputsOf(cell: Cell): object {
    return { cell, data: this.checksums };
  }

  private fileOf({ name }: Cell, extension: string): string {
    return join(this.folder, `${name}.${extension}`);
  }
}

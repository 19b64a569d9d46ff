// A whole model as one safetensors file: its weights, with its description in the metadata. `StoryModel` reads it too.
import { readModelFile } from '@graphd/graphd-cvae/parts';
import { encodeTensors } from '@graphd/nn';
import { streamWeights, writeAtomically } from '@graphd/training';
import type { Model, Systems } from './system';
import { DEFAULT_SYSTEM, findSystem } from './systems';

/** Writes the file and returns its checksum. `int8` rounds the matrices, for a quarter of the size. */
export async function saveModel(path: string, model: Model, { int8 = false } = {}): Promise<string> {
  const metadata = { graphd: JSON.stringify(model.describe()) };
  if (!int8) return writeAtomically(path, streamWeights(model.weights, metadata));
  return writeAtomically(path, encodeTensors({ tensors: await model.weights.read(), metadata }, { int8 }));
}

/** Without `name`, the system is the one that the file's config names. */
export async function decodeModel(bytes: Uint8Array, systems?: Systems, name?: string): Promise<Model> {
  const [description, tensors] = readModelFile(bytes);
  if (!description) throw new Error('The file has tensors, but no model. Give one that graphd wrote.');
  const { config } = description as { config?: { system?: string } };
  const system = await findSystem(name ?? config?.system ?? DEFAULT_SYSTEM, systems);
  return system.restore(description, tensors);
}

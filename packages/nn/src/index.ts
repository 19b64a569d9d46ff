export { ClassSampler, type ClassSample } from './class-sampler';
export { dropout } from './dropout';
export { fuse, type Fused, type ScanOptions } from './fuse/fuse';
export { interpret, scanSteps } from './fuse/program';
export type { BinaryOp, Interpreter, Program, Source, Step, UnaryOp } from './fuse/program';
export type { Reader, Value } from './fuse/trace';
export { computeGradients, sumOfSquares, type Gradient } from './gradients';
export { registerKernel, type Kernels } from './kernels';
export { Dense, isInt8, linear, Mlp, setPrecision, type MlpOptions } from './linear';
export { mixKey, Random, uniformAt, type RandomState } from './random';
export { distinctIds, sumRows, takeRows } from './rows';
export { decodeTensors, encodeTensors, type TensorFile } from './safetensors';
export { SoftmaxLayer, type SoftmaxLayerOptions } from './softmax';
export {
  storedInitializer,
  uniformInitializer,
  Weights,
  zeroInitializer,
  type Initializer,
  type StoredTensor,
} from './weights';

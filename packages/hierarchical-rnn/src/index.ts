export type { Draft } from './beam';
export { decode, logitsReadout } from './decode';
export type { DecodeOptions, DecodeRequest, DecodeStep, Readout } from './decode';
export { HierarchicalDecoder, offsetsOf } from './decoder';
export type { DecoderInputs, DecoderOptions, Document, Reading } from './decoder';
export { BiGruEncoder, type Embed, type Encoding } from './encoder';
export { Gru } from './gru';
export { Packing } from './packing';
export { chooseWord, topCandidates, type Candidates, type Sampling } from './sampling';
// What a caller needs in order to build the layers above and feed them.
export { Dense, Random, SoftmaxLayer, takeRows, uniformInitializer, Weights } from '@graphd/nn';

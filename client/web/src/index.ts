export { Client } from './client.js';
export type { ClientOptions } from './client.js';
export { connect, ConnectionError } from './connection.js';
export type { Connection, ConnectOptions } from './connection.js';
export type { Frame, Race } from './race.js';
export { Replay } from './replay.js';
export type { ReplayOptions } from './replay.js';
export * from './types.js';
export type { WasmSource } from './wasm.js';

// One match on the server, from its room to its results.
import type { Client, ClientOptions } from 'pitwall';

import { errorText } from '../common/words.js';
import { fetchMatch, startMatch } from './lobby.js';
import type { Match } from './lobby.js';
import { joinMatch, OnlineDrive } from './race/online.js';
import { RaceScreen } from './race/race_screen.js';
import { showResults, titleFor } from './results.js';
import { Room } from './room.js';
import type { Invitation } from './room.js';
import { keep, recall } from './storage.js';
import { showAlert } from './widgets.js';

export interface Entry extends Pick<ClientOptions, 'car' | 'content'> {
  ticket: string;
  /** Of a match that the open lobby started. */
  id?: string;
  friends?: boolean;
  /** Only the one who made the match has it. */
  startKey?: string;
}

export interface Exits { back: () => void; again?: () => void }

/** The seat that this tab had when it was reloaded. */
export function interruptedEntry(): Entry | undefined {
  return recall('seat', 'sessionStorage') as Entry | undefined;
}

function invitationTo(id: string, startKey?: string): Invitation {
  const start = (key: string) => () => {
    startMatch(id, key).catch((error: unknown) => { showAlert(errorText(error)); });
  };
  return { link: new URL(`#join=${id}`, location.href).href, start: startKey ? start(startKey) : undefined };
}

/** Fails if the player is refused, or the server is lost. */
export async function playMatch(entry: Entry, { back, again }: Exits, signal: AbortSignal): Promise<void> {
  const { id, friends, startKey, ticket, car, content } = entry;
  const room = new Room(id && friends ? invitationTo(id, startKey) : undefined, back);
  let screen: RaceScreen | undefined;
  let lineup: Match['lineup'] = [];
  let kept = '';
  const nameIn = (client: Client) => {
    const [own, seats] = [client.status().seat, client.race()?.seats ?? []];
    return (seat: number) => {
      const { playerId = '', carName = `Seat ${seat}` } = seats[seat] ?? {};
      return seat === own ? 'You' : playerId || (lineup[seat]?.bot ? `${carName} (bot)` : carName);
    };
  };

  const forgetSeat = () => { keep('seat', undefined, 'sessionStorage'); };
  signal.addEventListener('abort', forgetSeat);
  const connection = await joinMatch({ ticket, car, content }, signal, (client) => {
    const race = client.race();
    if (client.rejoinTicket() !== kept) {
      kept = client.rejoinTicket();
      keep('seat', { id, friends, startKey, car, ticket: kept }, 'sessionStorage');
    }
    if (screen) return;
    room.show(client);
    if (!race || client.status().phase !== 'racing') return;
    screen = new RaceScreen(new OnlineDrive(client, race), nameIn(client), back, signal);
    // Without it, the bots are only not marked as such.
    if (id) fetchMatch(id).then((match) => { ({ lineup } = match); }, () => undefined);
  });
  const { results, seat, aborted, problem } = await connection.ended.finally(() => {
    // A player who has left may have another seat by now.
    if (!signal.aborted) forgetSeat();
    screen?.stop();
  });
  if (signal.aborted) return;
  if (results.length === 0) throw new Error(`The race did not start: ${problem}.`);

  const nameOf = nameIn(connection.client);
  const own = results.find((result) => result.seat === seat);
  showResults({
    title: aborted ? 'Race stopped' : own ? titleFor(own) : 'Results',
    note: problem || (connection.client.race()?.trackName ?? ''),
    rows: results.map((result) => ({ result, name: nameOf(result.seat), isOwn: result === own })),
    again,
    replay: id && `./#replay=${id}&follow=${seat ?? 'leader'}`,
    back: { label: 'Back', go: back },
  });
}

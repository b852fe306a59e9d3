// One match on the server, from its room to its results.
import type { Client, ClientOptions } from 'pitwall';

import { fetchMatch, startMatch } from './lobby.js';
import type { Match } from './lobby.js';
import { joinMatch, OnlineDrive } from './race/online.js';
import { RaceScreen } from './race/race_screen.js';
import { showResults, titleFor } from './results.js';
import { Room } from './room.js';
import { keep, recall } from './storage.js';
import { showAlert } from './widgets.js';
import { errorText } from '../common/words.js';

export interface Entry extends Pick<ClientOptions, 'car' | 'content'> {
  ticket: string;
  /** Of a match that the open lobby started. */
  id?: string;
  friends?: boolean;
}

export interface Exits { back: () => void; again?: () => void }

/** The seat that this tab had when it was reloaded. */
export function interruptedEntry(): Entry | undefined {
  return recall('seat', 'sessionStorage') as Entry | undefined;
}

function invitationTo(id: string) {
  return {
    link: new URL(`#join=${id}`, location.href).href,
    start: () => { startMatch(id).catch((error: unknown) => { showAlert(errorText(error)); }); },
  };
}

/** Fails if the player is refused, or the server is lost. */
export async function playMatch(entry: Entry, { back, again }: Exits, signal: AbortSignal): Promise<void> {
  const { id, friends, ticket, car, content } = entry;
  const room = new Room(id && friends ? invitationTo(id) : undefined, back);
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

  const connection = await joinMatch({ ticket, car, content }, signal, (client) => {
    const race = client.race();
    if (client.rejoinTicket() !== kept) {
      kept = client.rejoinTicket();
      keep('seat', { id, friends, car, ticket: kept }, 'sessionStorage');
    }
    if (screen) return;
    room.show(client);
    if (!race || client.status().phase !== 'racing') return;
    screen = new RaceScreen(new OnlineDrive(client, race), nameIn(client), back, signal);
    // Without it, the bots are only not marked as such.
    if (id) fetchMatch(id).then((match) => { ({ lineup } = match); }, () => undefined);
  });
  const { results, seat, aborted, problem } = await connection.ended.finally(() => {
    keep('seat', undefined, 'sessionStorage');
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

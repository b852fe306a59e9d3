// Where a player waits for the others.
import type { Client } from 'pitwall';

import { find, make, seatDisc, setText } from '../common/dom.js';
import { holdUpText } from './race/online.js';
import { button, element, showScreen } from './widgets.js';

/** Only the one who made the match can start it. */
export interface Invitation { link: string; start?: () => void }

function copyLink(field: HTMLInputElement): void {
  field.select();
  // A page without TLS has no clipboard, but the link is selected.
  if (!isSecureContext) setText(button('copy'), 'Now copy it');
  else navigator.clipboard.writeText(field.value).then(() => { setText(button('copy'), 'Copied'); }, () => undefined);
}

export class Room {
  private shown = '';

  constructor(private invitation: Invitation | undefined, leave: () => void) {
    const field = find('link', HTMLInputElement);
    field.value = invitation?.link ?? '';
    element('invitation').hidden = !invitation;
    element('only-here').hidden = !['127.0.0.1', 'localhost', '[::1]'].includes(location.hostname);
    Object.assign(button('copy'), { textContent: 'Copy', onclick: () => { copyLink(field); } });
    Object.assign(button('start'), { hidden: !invitation?.start, disabled: true, onclick: invitation?.start ?? null });
    button('room-back').onclick = leave;
    setText(element('room-title'), 'Connecting…');
    setText(element('room-note'), '');
    element('room-seats').replaceChildren();
    showScreen('room');
  }

  show(client: Client): void {
    const status = client.status();
    const { phase, seat: own } = status;
    const { trackName, rulesName, seats } = client.roster();
    const waiting = this.invitation?.start ? 'Invite your friends' : 'Waiting for the race to start';
    const busy = phase === 'greeting' ? 'Connecting…' : 'Loading…';
    const title = holdUpText(status) ?? (phase === 'lobby' ? waiting : busy);
    const picture = JSON.stringify([title, own, seats]);
    if (picture === this.shown) return;
    this.shown = picture;
    setText(element('room-title'), title);
    setText(element('room-note'), trackName && `${trackName} · ${rulesName} rules`);
    button('start').disabled = phase !== 'lobby';
    const vacant = this.invitation ? 'Free, or a bot at the start' : 'Awaited';
    element('room-seats').replaceChildren(...seats.map(({ playerId, carName, present, bot }, seat) => {
      const who = seat === own ? 'You' : bot ? 'Bot' : present ? playerId || 'Friend' : vacant;
      return make('li', seat === own ? 'own' : present || bot ? '' : 'vacant', seatDisc(seat),
        make('span', 'name', who), make('span', 'time', present || bot ? carName : ''));
    }));
  }
}

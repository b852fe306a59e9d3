// Plays one match, boosting whenever it can: node play.js ws://HOST:7780/play TICKET
import { connect } from 'pitwall';

const [url = 'ws://127.0.0.1:7780/play', ticket] = process.argv.slice(2);

const { client, ended } = await connect(url, {
  ticket,
  car: 'control',
  onUpdate(player) {
    const { seat } = player.status();
    const car = seat === null ? undefined : player.race()?.cars()[seat]; // What a game would draw.
    if (car?.ready.includes('boost')) player.press('boost');
  },
});

const { seat } = await ended;
const race = client.race('confirmed');
console.log(`rank ${race?.cars()[seat ?? 0]?.rank}, hash ${race?.state().hash}`);

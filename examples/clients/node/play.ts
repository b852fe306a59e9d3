// Plays one match, boosting whenever it can: node play.js ws://HOST:7780/play TICKET
import { connect } from 'pitwall';

const [url = 'ws://127.0.0.1:7780/play', ticket] = process.argv.slice(2);

const { ended } = await connect(url, {
  ticket,
  car: 'control',
  onUpdate(player) {
    const { seat } = player.status();
    const car = seat === null ? undefined : player.race()?.cars()[seat]; // What a game would draw.
    if (car?.ready.includes('boost')) player.press('boost');
  },
});

const { seat, results, endHash, desyncs } = await ended;
const own = results.find((result) => result.seat === seat);
console.log(`rank ${own?.rank}, hash ${endHash}`);
if (desyncs > 0) throw new Error("its race differed from the server's");

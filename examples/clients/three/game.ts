// A whole game: the space bar boosts. Open index.html?server=ws://HOST:7780/play&ticket=TICKET
import { connect } from 'pitwall';
import type { Race } from 'pitwall';
import * as THREE from 'three';

const query = new URLSearchParams(location.search);
const { client, ended } = await connect(query.get('server') ?? 'ws://127.0.0.1:7780/play',
  { ticket: query.get('ticket') ?? undefined });
addEventListener('keydown', ({ key }) => { if (key === ' ') client.press('boost'); });

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight, 0.05, 200);
const scene = new THREE.Scene();

function addPiece(race: Race, piece: number): THREE.Mesh {
  const { positions, normals } = race.mesh(piece);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3));
  const mesh = new THREE.Mesh(geometry, new THREE.MeshNormalMaterial({ side: THREE.DoubleSide }));
  scene.add(mesh);
  return mesh;
}

const meshes: THREE.Mesh[] = [];
renderer.setAnimationLoop(() => {
  const race = client.race();
  race?.frame().pieces().forEach(({ position, rotation, visible }, piece) => {
    const mesh = meshes[piece] ??= addPiece(race, piece);
    mesh.position.fromArray(position);
    mesh.quaternion.fromArray(rotation);
    mesh.visible = visible;
  });
  const car = race?.cars()[client.status().seat ?? 0];
  if (car?.onCourse) {
    camera.position.fromArray(car.position).add(new THREE.Vector3(0.4, 0.5, 0.8));
    camera.lookAt(...car.position);
  }
  renderer.render(scene, camera);
});

const { seat, results, endHash, desyncs } = await ended;
renderer.setAnimationLoop(null);
if (desyncs > 0) console.error("its race differed from the server's");
document.title = `rank ${results.find((result) => result.seat === seat)?.rank}, hash ${endHash}`;

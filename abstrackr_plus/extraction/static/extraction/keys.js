// A key presses the button or link that has it as `data-key`.
import { shortcuts } from "../reviews/screening/keys.js";

const press = (key) => () => document.querySelector(`[data-key="${key}"]`)?.click();
shortcuts(Object.fromEntries([..."123456789abcdefghijklmnopqrstuvwxyz"].map((key) => [key, press(key)])));

// English forms that no stemmer can trace, each group after its plain form. Forms that are more often other words,
// such as `left`, `rose`, `bit` and `ground`, are not here.
const GROUPS = `arise arose arisen, awake awoke awoken, become became, begin began begun, bend bent, bite bitten,
  blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
  choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
  fly flew flown flies, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
  freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lay laid, lead led, learn learnt, lend lent, lose lost,
  make made, mean meant, meet met, overcome overcame, pay paid, rebuild rebuilt, rewrite rewrote rewritten,
  ride rode ridden, rise risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
  shake shook shaken, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, strike struck, swear swore sworn,
  sweep swept, swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  withdraw withdrew withdrawn, write wrote written,
  child children, foot feet, knife knives, man men, mouse mice, shelf shelves, tooth teeth, wife wives, woman women`;

export const PLAIN_FORMS = new Map(
  GROUPS.split(/,\s+/).flatMap((group) => {
    const [plain = '', ...forms] = group.split(' ');
    return forms.map((form) => [form, plain] as const);
  }),
);

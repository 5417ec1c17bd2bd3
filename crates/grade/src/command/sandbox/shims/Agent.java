package dicerace;

import java.io.*;
import java.lang.instrument.*;
import java.security.ProtectionDomain;

/** Points each of a program's classes at Dice as it is loaded, by editing the names in its constant pool. */
public class Agent implements ClassFileTransformer {
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10;
    /** The length of each kind of constant other than a text, by its tag. */
    private static final int[] LENGTHS = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final String[] GENERATORS = {
        "java/util/Random", "java/util/SplittableRandom",
        "java/util/concurrent/ThreadLocalRandom", "java/security/SecureRandom"
    };
    private static final String DICE = "dicerace/Dice", UNIT = "java/util/concurrent/TimeUnit";

    public static void premain(String options, Instrumentation machine) {
        machine.addTransformer(new Agent());
    }

    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        for (String foreign : new String[] {"java/", "javax/", "jdk/", "sun/", "com/sun/", "org/apache/", "dicerace/"}) {
            if (loader == null || name == null || name.startsWith(foreign)) return null;
        }
        try {
            return edited(file);
        } catch (IOException error) {
            return null;
        }
    }

    private static byte[] edited(byte[] file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        long header = in.readLong();
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        String[] texts = new String[count];
        byte[][] bodies = new byte[count][];
        for (int at = 1; at < count; at += tags[at] == LONG || tags[at] == DOUBLE ? 2 : 1) {
            tags[at] = in.readUnsignedByte();
            if (tags[at] == TEXT) texts[at] = in.readUTF();
            else in.readFully(bodies[at] = new byte[LENGTHS[tags[at]]]);
        }

        boolean[] isKept = new boolean[count];
        boolean onlySleepsByUnit = true;
        for (int at = 1; at < count; at++) {
            if (tags[at] != METHOD && tags[at] != METHOD + 1) continue;
            byte[] member = bodies[index(bodies[at], 2)];
            String owner = texts[index(bodies[index(bodies[at], 0)], 0)], type = texts[index(member, 2)];
            String call = owner + "." + texts[index(member, 0)] + type;
            if (call.equals("java/lang/Math.random()D") || call.equals("java/lang/Thread.sleep(J)V")) {
                bodies[at][0] = (byte) (count + 1 >> 8);
                bodies[at][1] = (byte) (count + 1);
            }
            // The library's own methods, such as Collections.shuffle, go on taking a Random.
            isKept[index(member, 2)] |= owner.startsWith("java/") && renamed(owner, false).equals(owner);
            onlySleepsByUnit &= !call.contains(UNIT) || call.equals(UNIT + ".sleep(J)V");
        }

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(header);
        out.writeShort(count + 2);
        for (int at = 1; at < count; at++) {
            if (tags[at] != 0) out.write(tags[at]);
            if (tags[at] == TEXT) out.writeUTF(isKept[at] ? texts[at] : renamed(texts[at], onlySleepsByUnit));
            else if (tags[at] != 0) out.write(bodies[at]);
        }
        out.write(TEXT);
        out.writeUTF(DICE);
        out.write(CLASS);
        out.writeShort(count);
        out.write(file, file.length - in.available(), in.available());
        return bytes.toByteArray();
    }

    private static int index(byte[] body, int at) {
        return (body[at] & 255) << 8 | body[at + 1] & 255;
    }

    private static String renamed(String text, boolean withUnit) {
        for (String generator : GENERATORS) text = renamed(text, generator, DICE);
        return withUnit ? renamed(text, UNIT, DICE + "$Unit") : text;
    }

    private static String renamed(String text, String from, String to) {
        return text.equals(from) ? to : text.replace("L" + from + ";", "L" + to + ";");
    }
}

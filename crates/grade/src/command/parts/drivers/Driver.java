import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Calls the class OWNER as the grader asks, and answers each request with one line. */
public class DiceraceDriver {
    private static final Class<?> CALLED = OWNER.class;
    private static final List<Class<?>> WHOLE = Arrays.<Class<?>>asList(int.class, Integer.class, long.class);
    private static Object game;

    public static void main(String[] args) throws IOException {
        PrintStream out = System.out;
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.setIn(new FilterInputStream(System.in) { public void close() {} });
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (!line.contains(" ")) continue;
            String answer;
            try {
                answer = "=" + answer(line.split(" "));
            } catch (Throwable error) {
                answer = "!" + explained(error);
            }
            System.out.flush();
            out.write(("\n@dicerace@" + answer.replaceAll("[\r\n]", " ") + "\n").getBytes("UTF-8"));
            out.flush();
        }
    }

    private static Object answer(String[] words) throws Exception {
        Object[] numbers = new Object[Math.max(0, words.length - 2)];
        for (int at = 0; at < numbers.length; at++) numbers[at] = Integer.valueOf(words[at + 2]);
        if (words[0].equals("list")) return listed();
        for (Member member : members()) {
            if (member instanceof Field) {
                if (!words[0].equals("field") || !member.getName().equals(words[1])) continue;
                ((Field) member).setAccessible(true);
                Object squares = ((Field) member).get(game);
                int player = (Integer) numbers[0];
                return squares instanceof List ? ((List<?>) squares).get(player) : Array.get(squares, player);
            }
            Executable called = (Executable) member;
            if (!takesNumbers(called) || called.getParameterCount() != numbers.length) continue;
            called.setAccessible(true);
            if (called instanceof Constructor && words[0].equals("new")) {
                game = ((Constructor<?>) called).newInstance(numbers);
                return "";
            } else if (called instanceof Method && words[0].equals("call") && called.getName().equals(words[1])) {
                Object result = ((Method) called).invoke(game, numbers);
                return result instanceof Number ? result : "";
            }
        }
        throw new NoSuchMethodException(words[1]);
    }

    private static List<Member> members() {
        List<Member> members = new ArrayList<Member>(Arrays.asList(CALLED.getDeclaredConstructors()));
        for (Class<?> type = CALLED; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
            members.addAll(Arrays.asList(type.getDeclaredMethods()));
            members.addAll(Arrays.asList(type.getDeclaredFields()));
        }
        return members;
    }

    private static boolean takesNumbers(Executable called) {
        return WHOLE.containsAll(Arrays.asList(called.getParameterTypes()));
    }

    /** A line for each member: its kind, name, number of whole parameters, traits and declaration. */
    private static String listed() {
        for (Member member : members()) {
            if (member.isSynthetic()) continue;
            String kind = "field", name = member.getName(), shown = name, traits = "";
            int count = 1, modifiers = member.getModifiers();
            if (member instanceof Executable) {
                StringJoiner types = new StringJoiner(", ", "(", ")");
                for (Class<?> type : ((Executable) member).getParameterTypes()) types.add(type.getSimpleName());
                count = takesNumbers((Executable) member) ? ((Executable) member).getParameterCount() : -1;
                kind = "constructor";
                shown = CALLED.getSimpleName() + types;
                if (member instanceof Method) {
                    Class<?> result = ((Method) member).getReturnType();
                    kind = Modifier.isStatic(modifiers) ? "function" : "method";
                    shown = result.getSimpleName() + " " + name + types;
                    traits = WHOLE.contains(result) ? "n" : "";
                }
                shown = (Modifier.toString(modifiers) + " " + shown).trim();
            }
            traits += Modifier.isPrivate(modifiers) ? "p" : "";
            System.out.println("@dicerace@+" + String.join("|", kind, name, "" + count, traits, shown));
        }
        return "";
    }

    private static String explained(Throwable error) {
        while (error.getCause() != null) error = error.getCause();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|dicerace)\\..*|.*DiceraceDriver")) {
                return error + ", in " + frame.getFileName() + " on line " + frame.getLineNumber();
            }
        }
        return error.toString();
    }
}
